package dev.allot.slurm.launch;

import java.util.Set;

/** The variables by which a program learns which GPUs are its own. */
public final class GpuVariables {
  public static final String NVIDIA = "CUDA_VISIBLE_DEVICES";

  /** HIP applies NVIDIA's variable on top of this one, so a job must not have both. */
  public static final String AMD = "ROCR_VISIBLE_DEVICES";

  public static final Set<String> ALL = Set.of(NVIDIA, AMD);

  private GpuVariables() {}
}
