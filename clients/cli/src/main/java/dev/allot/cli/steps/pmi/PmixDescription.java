package dev.allot.cli.steps.pmi;

import dev.allot.slurm.submit.tasks.World;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Describes a step to the PMIx server of one node. Each field is a letter for its type, a key of
 * the PMIx standard, "=" and the value, as pmix_server.c reads them.
 */
final class PmixDescription {
  private PmixDescription() {}

  static List<String> of(World world, World.Member member, String namespace) {
    int here = member.ranks().size();
    List<String> fields =
        new ArrayList<>(
            List.of(
                "spmix.jobid=" + namespace,
                "upmix.univ.size=" + world.size(),
                "upmix.job.size=" + world.size(),
                "upmix.max.size=" + world.size(),
                "upmix.job.napps=" + world.steps().size(),
                "upmix.num.nodes=" + world.members().size(),
                "upmix.local.size=" + here,
                "upmix.node.size=" + here,
                "rpmix.lldr=" + member.ranks().getFirst(),
                "spmix.lpeers=" + commas(member),
                "npmix.nmap="
                    + world.members().stream()
                        .map(world::hostName)
                        .collect(Collectors.joining(",")),
                "ppmix.pmap="
                    + world.members().stream()
                        .map(PmixDescription::commas)
                        .collect(Collectors.joining(";"))));
    int first =
        world.members().stream()
            .filter(other -> other.component() == member.component())
            .mapToInt(other -> other.ranks().getFirst())
            .min()
            .orElse(0);
    // The library works out where the other nodes' ranks are from the two maps.
    for (int local = 0; local < here; local++) {
      int rank = member.ranks().get(local);
      fields.addAll(
          List.of(
              "apmix.pdata=",
              "rpmix.rank=" + rank,
              "rpmix.grank=" + rank,
              "rpmix.apprank=" + (rank - first),
              "upmix.appnum=" + member.component(),
              "hpmix.lrank=" + local,
              "hpmix.nrank=" + local,
              "upmix.nodeid=" + member.index(),
              "spmix.hname=" + world.hostName(member),
              "client=" + rank));
    }
    return fields;
  }

  private static String commas(World.Member member) {
    return member.ranks().stream().map(String::valueOf).collect(Collectors.joining(","));
  }
}
