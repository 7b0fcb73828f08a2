"""The checks of `graphmem doctor`. None of them fetches, starts or writes anything."""
