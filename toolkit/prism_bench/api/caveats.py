from prism_bench.caveats import with_caveats as with_caveats
