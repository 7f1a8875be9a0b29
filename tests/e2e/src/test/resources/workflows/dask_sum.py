from dask.distributed import Client
from dask_jobqueue import SLURMCluster

if __name__ == "__main__":
    options = {"host": "127.0.0.1", "dashboard_address": None, "dashboard": False}
    with SLURMCluster(cores=1, memory="1GB", walltime="00:05:00", log_directory="logs",
                      scheduler_options=options, nanny=False,
                      worker_extra_args=["--host", "127.0.0.1", "--no-dashboard"]) as cluster:
        cluster.scale(jobs=2)
        with Client(cluster) as client:
            client.wait_for_workers(2)
            print("result", sum(client.gather(client.map(pow, range(10), [2] * 10))))
