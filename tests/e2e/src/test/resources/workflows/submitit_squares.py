"""An array, and a job that is requeued at its time limit and goes on from its checkpoint."""
import time

import submitit


class Patient:
    def __call__(self, attempt):
        while attempt == 0:
            time.sleep(0.1)
        return attempt

    def checkpoint(self, attempt):
        return submitit.helpers.DelayedSubmission(self, attempt + 1)


executor = submitit.AutoExecutor(folder="logs")
assert executor.cluster == "slurm"
executor.update_parameters(timeout_min=1, slurm_signal_delay_s=50)
patient = executor.submit(Patient(), 0)
executor.update_parameters(timeout_min=5, slurm_array_parallelism=2)
squares = executor.map_array(pow, [2, 3, 4], [2, 2, 2])
print("result", [job.result() for job in squares], patient.result())
