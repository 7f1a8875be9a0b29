import parsl
from parsl.config import Config
from parsl.executors import HighThroughputExecutor
from parsl.launchers import SrunLauncher
from parsl.providers import SlurmProvider


@parsl.python_app
def cube(number):
    import os
    assert "SLURM_JOB_ID" in os.environ
    return number ** 3


provider = SlurmProvider(walltime="00:05:00", launcher=SrunLauncher(), exclusive=False)
executor = HighThroughputExecutor(address="127.0.0.1", max_workers_per_node=1, provider=provider)
with parsl.load(Config(executors=[executor], usage_tracking=False)):
    print("result", sum(future.result() for future in [cube(n) for n in range(5)]))
