{{ effects_where('pairs.factor is not null', 'pairs.factor, pairs.value, pairs.reference_value') }}
