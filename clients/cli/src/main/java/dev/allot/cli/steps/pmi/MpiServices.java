package dev.allot.cli.steps.pmi;

import com.google.protobuf.ByteString;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.steps.port.StepLink;
import dev.allot.cli.steps.port.StepNodes;
import dev.allot.slurm.submit.steps.PlacedStep;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.submit.tasks.NodeDevices;
import dev.allot.slurm.submit.tasks.World;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The PMI and PMIx servers of one step, and what its tasks are told of them. */
public final class MpiServices {
  /** The channel of a node's PMIx server. */
  public static final int PMIX_CHANNEL = 0;

  private static final SecureRandom RANDOM = new SecureRandom();

  /** Ends the step, for the reason given as a clause. With 0, the tasks' own statuses decide. */
  @FunctionalInterface
  public interface Aborter {
    void abort(String reason, int exitCode);
  }

  private final World world;
  private final String namespace;
  private final Aborter aborter;
  private final PmiServer pmi;
  private final PmixExchange pmix;

  public MpiServices(World world, StepNodes nodes, Aborter aborter) {
    this.world = world;
    this.aborter = aborter;
    // Any user of a node can dial its PMIx server, but must name this to be served.
    namespace = "allot." + world.name() + "." + Long.toHexString(RANDOM.nextLong());
    pmi =
        new PmiServer(
            world.name(),
            world.memberOfRanks(),
            rank -> world.steps().size() == 1 ? -1 : world.memberOf(rank).component(),
            new PmiServer.Ranks() {
              @Override
              public void send(int rank, byte[] bytes) {
                World.Member member = world.memberOf(rank);
                nodes
                    .link(member.index())
                    .send(StepLink.PMI, Collections.binarySearch(member.ranks(), rank), bytes);
              }

              @Override
              public void abort(String reason, int exitCode) {
                aborter.abort(reason, exitCode);
              }
            });
    pmix =
        new PmixExchange(
            world,
            namespace,
            new PmixExchange.Servers() {
              @Override
              public void send(int member, byte[] bytes) {
                nodes
                    .link(member)
                    .send(
                        StepLink.CHANNEL,
                        0,
                        ByteBuffer.allocate(1 + bytes.length)
                            .put((byte) PMIX_CHANNEL)
                            .put(bytes)
                            .array());
              }

              @Override
              public void abort(String reason, int exitCode) {
                aborter.abort(reason, exitCode);
              }
            });
  }

  /** Adds the variables of all tasks on a node, and returns the fields for its launch. */
  public List<String> offer(World.Member member, NodeDevices node, Map<String, String> variables) {
    StepOptions.Mpi mpi = member.step().options().mpi();
    if (mpi == StepOptions.Mpi.PMIX && !node.hasPmix()) {
      throw new CommandException(
          member.node()
              + " has no libpmix.so.2 for --mpi=pmix; have it installed, or start the program with mpirun");
    }
    if (mpi == StepOptions.Mpi.NONE) {
      return List.of();
    }
    variables.put("PMI_JOBID", world.name());
    variables.put("PMI_SIZE", Integer.toString(world.size()));
    // Open MPI 4 can do without PMIx, through the client that it knows as Flux's.
    if (mpi == StepOptions.Mpi.PMI2 || !node.hasPmix()) {
      PlacedStep first = world.steps().getFirst();
      // It reads a family from the high half and a member from the low one.
      variables.put(
          "FLUX_JOB_ID",
          Long.toString(
              ((Long.parseLong(first.job().getId()) % 0x7fff + 1) << 16)
                  | (first.number() % 0x7fff)));
      variables.putIfAbsent("OMPI_MCA_pmix_flux_priority", "200");
    }
    // Even a node without the library listens, so that a program that needs it fails with the
    // cause.
    String folder = node.variables().getOrDefault("TMPDIR", "/tmp");
    variables.putAll(
        Map.of(
            "PMIX_NAMESPACE",
            namespace,
            "PMIX_SECURITY_MODE",
            "native",
            "PMIX_GDS_MODULE",
            "hash",
            "PMIX_BFROP_BUFFER_TYPE",
            "PMIX_BFROP_BUFFER_NON_DESC",
            "PMIX_HOSTNAME",
            world.hostName(member),
            "PMIX_SERVER_TMPDIR",
            folder,
            "PMIX_SYSTEM_TMPDIR",
            folder));
    String server = namespace + ".server" + member.index();
    return List.of(
        "pmi=1",
        "pmix_server=" + server,
        "pmix_step=" + namespace,
        "pmix_option=spmix.srv.nspace=" + server,
        "pmix_option=rpmix.srv.rank=0",
        "pmix_option=spmix.srvr.tmpdir=" + folder,
        "pmix_option=spmix.sys.tmpdir=" + folder,
        "pmix_option=spmix.hname=" + world.hostName(member),
        "pmix_option=upmix.nodeid=" + member.index());
  }

  /** The variables of one task. */
  public Map<String, String> offer(int rank) {
    return world.memberOf(rank).step().options().mpi() == StepOptions.Mpi.NONE
        ? Map.of()
        : Map.of("PMI_RANK", Integer.toString(rank), "PMIX_RANK", Integer.toString(rank));
  }

  public synchronized void receivePmi(int rank, ByteString bytes) {
    pmi.receive(rank, bytes.toByteArray());
  }

  public synchronized void receivePmix(int member, ByteString bytes) {
    pmix.receive(member, bytes);
  }

  /**
   * Ends the step if other ranks would wait for this one for ever. Returns whether they may,
   * although it has succeeded.
   */
  public synchronized boolean exited(int rank, int code) {
    boolean missed = world.size() > 1 && (pmi.isMissed(rank) || pmix.isMissed(rank));
    if (code != 0 && missed) {
      aborter.abort("task " + rank + " failed before MPI_Finalize, so the step is ended", code);
    }
    pmi.exited(rank, code);
    pmix.exited(rank, code);
    return code == 0 && missed;
  }
}
