from benchmarks import faults


def test_killing_the_writer_the_worker_and_the_server_loses_and_doubles_nothing(blank_server):
    outcome = faults.run(blank_server.path, kills=1)
    assert (outcome.acknowledged > 0, outcome.lost, outcome.doubled, outcome.violations) == (True, 0, 0, [])
