package dev.allot.slurm.imports;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.launch.ResourceLimit;
import dev.allot.slurm.site.ImportedSite;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns the slurm.conf settings that concern every node into options of the agent. */
final class AgentOptions {
  private static final String PLAIN_PATH = "[\\w./+-]+";

  private AgentOptions() {}

  /** The hooks are the Prolog and Epilog lines, of which each counts. */
  static void read(ConfEntries cluster, List<ConfEntry> hooks, ImportedSite site) {
    addHooks("epilog", hooks, site);
    addProgram(cluster, "healthcheckprogram", "--health-check", site);
    addHooks("prolog", hooks, site);
    addProgram(cluster, "rebootprogram", "--reboot-program", site);
    if (cluster.peek("healthcheckprogram").isPresent()) {
      cluster
          .take("healthcheckinterval")
          .map(ConfEntry::number)
          .filter(seconds -> seconds > 0)
          .ifPresent(seconds -> site.agentOptions.add("--health-interval " + seconds));
    }
    cluster
        .take("killwait")
        .ifPresent(seconds -> site.agentOptions.add("--kill-grace " + seconds.number()));
    addKeptLimits(cluster, site);
  }

  private static void addHooks(String key, List<ConfEntry> hooks, ImportedSite site) {
    for (ConfEntry hook : hooks.stream().filter(pair -> pair.key().equals(key)).toList()) {
      if (hook.is(PLAIN_PATH)) {
        site.agentOptions.add("--" + key + " " + hook.value());
      } else {
        OmittedSettings.report(key, hook, site.report);
      }
    }
  }

  private static void addProgram(
      ConfEntries cluster, String key, String option, ImportedSite site) {
    if (cluster.peek(key).filter(program -> program.is(PLAIN_PATH)).isPresent()) {
      site.agentOptions.add(option + " " + cluster.take(key).orElseThrow().value());
    }
  }

  private static void addKeptLimits(ConfEntries cluster, ImportedSite site) {
    Optional<ConfEntry> only = cluster.take("propagateresourcelimits");
    Optional<ConfEntry> except = cluster.take("propagateresourcelimitsexcept");
    Set<ResourceLimit> kept = EnumSet.noneOf(ResourceLimit.class);
    if (only.isPresent()) {
      kept.addAll(EnumSet.allOf(ResourceLimit.class));
      kept.removeAll(limits(only.get()));
    }
    except.map(AgentOptions::limits).ifPresent(kept::addAll);
    if (!kept.isEmpty()) {
      boolean all = kept.size() == ResourceLimit.values().length;
      site.agentOptions.add("--keep-limits " + (all ? "ALL" : ResourceLimit.names(kept)));
    }
  }

  private static Set<ResourceLimit> limits(ConfEntry list) {
    try {
      return ResourceLimit.parse(String.join(",", list.items()));
    } catch (SyntaxException e) {
      throw list.wrong(String.valueOf(e.getMessage()));
    }
  }
}
