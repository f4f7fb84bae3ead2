{{ effects_where('pairs.is_plainest') }}
