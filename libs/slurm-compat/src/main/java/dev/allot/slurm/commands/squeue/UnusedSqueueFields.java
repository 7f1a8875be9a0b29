package dev.allot.slurm.commands.squeue;

import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns for features that Allot lacks. Portals ask for them all, and get the value of a job
 * that does not use the feature.
 */
final class UnusedSqueueFields {
  /** These would have a value in Slurm, so asking for them draws a warning. */
  static final Set<String> NOT_RECORDED =
      Set.of("AllocSID", "AssocID", "LastSchedEval", "PreemptTime");

  /** The letter, the name, the heading and the value. */
  private static final String TABLE =
      """
      s|SelectJobInfo||
      d|MinTmpDisk|MIN_TMP_DISK|0
      O|Contiguous|CONTIGUOUS|0
      X|CoreSpec|CORE_SPEC|N/A
      H|Sockets|SOCKETS_PER_NODE|*
      I|Cores|CORES_PER_SOCKET|*
      J|Threads|THREADS_PER_CORE|*
      z|SCT|S:C:T|*:*:*
      |AllocSID|ALLOC_SID|N/A
      |AssocID|ASSOC_ID|N/A
      |BatchFlag|BATCH_FLAG|1
      |BoardsPerNode|BOARDS_PER_NODE|0
      |BurstBuffer|BURST_BUFFER|(null)
      |BurstBufferState|BURST_BUFFER_STATE|(null)
      |ClusterFeature|CLUSTER_FEATURES|(null)
      |Container|CONTAINER|(null)
      |ContainerID|CONTAINER_ID|(null)
      |CPUFreq|CPU_FREQ|N/A
      |DelayBoot|DELAY_BOOT|0:00
      |LastSchedEval|LAST_SCHED_EVAL|N/A
      |MCSLabel|MCSLABEL|(null)
      |Network|NETWORK|(null)
      |NTPerBoard|NTASKS_PER_BOARD|0
      |NTPerCore|NTASKS_PER_CORE|N/A
      |NTPerSocket|NTASKS_PER_SOCKET|N/A
      |Origin|ORIGIN|NA
      |OriginRaw|ORIGIN_RAW|NA
      |PreemptTime|PREEMPT_TIME|N/A
      |Prefer|PREFER|(null)
      |Profile|PROFILE|NotSet
      |Reboot|REBOOT|0
      |ResizeTime|RESIZE_TIME|N/A
      |ResvPort|RESERVED_PORTS|(null)
      |SiblingsActive|ACTIVE_SIBLINGS|NA
      |SiblingsActiveRaw|ACTIVE_SIBLINGS_RAW|NA
      |SiblingsViable|VIABLE_SIBLINGS|NA
      |SiblingsViableRaw|VIABLE_SIBLINGS_RAW|NA
      |SPerBoard|SOCKETS_PER_BOARD|0
      |system_comment|SYSTEM_COMMENT|(null)
      |tres-bind|TRES_BIND|N/A
      |tres-freq|TRES_FREQ|N/A
      |tres-per-socket|TRES_PER_SOCKET|N/A
      |tres-per-step|TRES_PER_STEP|N/A
      """;

  private UnusedSqueueFields() {}

  static Stream<SqueueField> all() {
    return TABLE
        .lines()
        .map(line -> line.split("\\|", -1))
        .map(row -> new SqueueField(row[0], row[1], row[2], (_, _) -> row[3]));
  }
}
