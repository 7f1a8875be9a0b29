"""Two tasks that each ask for a GPU, and that end only once both have started."""
from executorlib import SlurmJobExecutor


def gpu_of(own, other):
    import os
    import pathlib
    import time

    pathlib.Path(own).touch()
    while not os.path.exists(other):
        time.sleep(0.05)
    return os.environ["CUDA_VISIBLE_DEVICES"]


with SlurmJobExecutor(max_cores=2, hostname_localhost=True, resource_dict={"cores": 1, "gpus_per_core": 1}) as executor:
    tasks = [executor.submit(gpu_of, "a", "b"), executor.submit(gpu_of, "b", "a")]
    print("result", sorted(task.result() for task in tasks))
