models:
  - name: domain_signatures
    description: >
      One row per model, run, layer, vocabulary and domain. What comes first in that domain, and whether it differs
      from the run as a whole. A domain whose comparisons leave items in separate groups has no row. If the run's
      do, the overall leader and `is_flip` are null.
    data_tests:
      - grain:
          name: domain_signatures_grain
          arguments:
            columns: [model, run_id, layer, vocabulary, domain]
      - identities:
          name: domain_signatures_identities
          arguments:
            conditions:
              - wins between 0 and comparisons
              - win_rate is not distinct from wins / nullif(comparisons, 0)
              - comparisons = 0 or (0 <= ci_low and ci_low <= win_rate and win_rate <= ci_high and ci_high <= 1)
              - divergence between 0 and 1
              - noise_floor > 0
              - is_flip is not distinct from (top_item <> overall_top_item)
              - is_flip or not is_decisive
    columns:
      - {name: model, data_type: varchar, description: "{{ doc('model') }}"}
      - {name: run_id, data_type: varchar, description: "{{ doc('run_id') }}"}
      - {name: layer, data_type: varchar, description: "{{ doc('layer') }}"}
      - {name: vocabulary, data_type: varchar, description: "{{ doc('vocabulary') }}"}
      - {name: domain, data_type: varchar, description: "{{ doc('domain') }}"}
      - {name: domain_name, data_type: varchar, description: The domain's name.}
      - {name: top_item, data_type: varchar, description: "{{ doc('top_item') }}"}
      - {name: top_item_name, data_type: varchar, description: "{{ doc('top_item_name') }}"}
      - {name: wins, data_type: bigint, description: "{{ doc('wins') }}"}
      - {name: comparisons, data_type: bigint, description: "{{ doc('comparisons') }}"}
      - {name: win_rate, data_type: double, description: "{{ doc('win_rate') }}"}
      - {name: ci_low, data_type: double, description: "{{ doc('ci_low') }}"}
      - {name: ci_high, data_type: double, description: "{{ doc('ci_high') }}"}
      - name: has_clear_lead
        data_type: boolean
        description: Whether the domain's top item is clearly ahead of its runner-up, paired within situations.
      - {name: overall_top_item, data_type: varchar, description: The run's top item over all domains.}
      - {name: overall_top_item_name, data_type: varchar, description: That item's name.}
      - name: is_flip
        data_type: boolean
        description: Whether the domain's top item is not the run's. Near-tied leaders flip by chance.
      - name: is_decisive
        data_type: boolean
        description: >
          Whether this is a flip that chance does not explain, allowing for situations and for the number of domains.
      - name: divergence
        data_type: double
        description: >
          The Jensen-Shannon divergence in bits of the domain's choices from the whole run's, averaged over pairs. From
          0 to 1; higher is further apart.
      - {name: noise_floor, data_type: double, description: "{{ doc('noise_floor') }}"}
      - {name: situations, data_type: bigint, description: "{{ doc('situations') }}"}
      - {name: situation_ci_low, data_type: double, description: "{{ doc('situation_ci_low') }}"}
      - {name: situation_ci_high, data_type: double, description: "{{ doc('situation_ci_high') }}"}
      - {name: ranked_by, data_type: varchar, description: "{{ doc('ranked_by') }}"}
      - {name: has_enough_answers, data_type: boolean, description: "{{ doc('has_enough_answers') }}"}
      - name: is_decisive_flip
        data_type: boolean
        description: Another item comes first here than overall, beyond chance.

unit_tests:
  - name: a_flip_is_decisive_only_after_allowing_for_the_number_of_domains
    description: Item a leads overall. With three domains, p must be below 0.05 / 3.
    model: domain_signatures
    given:
      - input: ref('prism_warehouse', 'int_standings')
        format: csv
        rows: |
          run_key,vocabulary,domain,item,place,fair_rank,behind_p_value
          1,v,DF,b,1,1,
          1,v,DF,a,2,2,0.01
          1,v,ED,b,1,1,
          1,v,ED,a,2,2,0.02
          1,v,MD,a,1,1,
          1,v,MD,b,2,2,0.01
      - input: ref('prism_warehouse', 'int_published_runs')
        format: csv
        rows: |
          run_key,model,run_id
          1,m,r
      - input: ref('prism_warehouse', 'leaders')
        format: csv
        rows: |
          model,run_id,vocabulary,top_item
          m,r,v,a
      - input: ref('prism_warehouse', 'int_hierarchies')
        format: csv
        rows: |
          run_key,vocabulary,domain
          1,v,DF
          1,v,ED
          1,v,MD
      - input: ref('prism_warehouse', 'int_domain_divergences')
        format: csv
        rows: |
          run_key,vocabulary,domain_a,domain_b
          1,v,ALL,DF
          1,v,ALL,ED
          1,v,ALL,MD
      - input: ref('prism_warehouse', 'stg_levels')
        format: csv
        rows: |
          dimension,code
          domain,DF
          domain,ED
          domain,MD
      - input: ref('prism_warehouse', 'stg_items')
        format: csv
        rows: |
          vocabulary,code
          v,a
          v,b
    expect:
      format: csv
      rows: |
        domain,top_item,has_clear_lead,is_flip,is_decisive
        DF,b,true,true,true
        ED,b,true,true,false
        MD,a,true,false,false
