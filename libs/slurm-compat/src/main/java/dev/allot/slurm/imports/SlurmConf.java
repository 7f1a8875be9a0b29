package dev.allot.slurm.imports;

import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.RuleMatch;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import dev.allot.slurm.site.topology.TopologyConf;
import dev.allot.slurm.site.topology.TopologyYaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Imports slurm.conf, along with the topology.conf and gres.conf that belong to it. */
public final class SlurmConf {
  private static final Set<String> HEADS =
      Set.of("nodename", "nodeset", "partitionname", "downnodes", "frontendname");

  private final ImportedSite site;
  private final ConfEntries cluster = new ConfEntries();
  private final List<ConfEntry> hooks = new ArrayList<>();
  private final List<List<ConfEntry>> lines = new ArrayList<>();

  private SlurmConf(ImportedSite site) {
    this.site = site;
  }

  /** A site to try out, from one slurm.conf and the files beside it. */
  public static ImportedSite read(SiteFile file) {
    ImportedSite site = new ImportedSite();
    read(
        List.of(file),
        file.beside("topology.yaml").or(() -> file.beside("topology.conf")),
        file.beside("gres.conf"),
        site);
    // There are no accounts to give jobs a QOS that their partition takes.
    site.partitions.stream()
        .filter(one -> one.getAllowedQosCount() > 0 && !one.getAllowedQosList().contains("normal"))
        .forEach(
            one ->
                site.policy
                    .addRulesBuilder()
                    .setName(one.getName() + "-default-qos")
                    .setMatch(RuleMatch.newBuilder().addPartitions(one.getName()))
                    .getDefaultsBuilder()
                    .setQos(one.getAllowedQos(0)));
    return site;
  }

  /**
   * Adds to a site, whose QOS have been read.
   *
   * @return how jobs give way by their QOS, unless it says otherwise; empty if they do not
   */
  static Optional<Preemption> read(
      List<SiteFile> files,
      Optional<SiteFile> topology,
      Optional<SiteFile> gres,
      ImportedSite site) {
    SlurmConf conf = new SlurmConf(site);
    conf.gather(files);
    HostListExpander hosts = new HostListExpander();
    NodeLines nodes = new NodeLines(site, hosts, conf.gpus(gres, hosts), conf.booksCores());
    conf.each("nodename", nodes::add);
    conf.each("nodeset", nodes::addSet);
    conf.each("partitionname", new PartitionLines(site, conf.cluster, nodes)::add);
    for (String head : List.of("downnodes", "frontendname")) {
      conf.each(head, (pair, _) -> OmittedSettings.report(head, pair, site.report));
    }
    QueueSettings.read(conf.cluster, site);
    conf.topology(topology);
    AgentOptions.read(conf.cluster, conf.hooks, site);
    Optional<Preemption> byQos = conf.preemption();
    conf.cluster.reportRest(site.report);
    return byQos;
  }

  /** A file that another includes is read there alone, so that "*.conf" may name them all. */
  private void gather(List<SiteFile> files) {
    List<ConfFile> read = files.stream().map(ConfFile::new).toList();
    for (int i = 0; i < files.size(); i++) {
      Path path = files.get(i).path();
      if (read.stream().noneMatch(other -> other.included.contains(path))) {
        read.get(i).lines.forEach(this::sort);
        read.get(i)
            .unmatched
            .forEach(
                include ->
                    site.report.differs(
                        include.shown(),
                        "no file matches; copy the files, with their folder, beside slurm.conf"));
      }
    }
  }

  private void sort(List<ConfEntry> line) {
    int head = 0;
    while (head < line.size() && !HEADS.contains(line.get(head).key())) {
      head++;
    }
    for (ConfEntry pair : line.subList(0, head)) {
      // These may be given many times.
      if (pair.key().matches("prolog|epilog")) {
        hooks.add(pair);
      } else if (pair.key().matches("slurmctldhost|(prolog|epilog)slurmctld")) {
        OmittedSettings.report(pair.key(), pair, site.report);
      } else if (pair.key()
          .matches(
              "realmemory|cpus|procs|sockets|features?|gres|nodes|maxtime|default(time)?|state")) {
        throw pair.wrong(
            "this belongs on a NodeName or PartitionName line; end the line before with \\ to continue it");
      } else {
        cluster.put(List.of(pair), site.report);
      }
    }
    if (head < line.size()) {
      lines.add(line.subList(head, line.size()));
    }
  }

  private void each(String head, BiConsumer<ConfEntry, ConfEntries> action) {
    for (List<ConfEntry> line : lines) {
      if (line.getFirst().key().equals(head)) {
        action.accept(
            line.getFirst(), new ConfEntries().put(line.subList(1, line.size()), site.report));
      }
    }
  }

  /** A fault in gres.conf is only reported, because slurmctld starts without that file. */
  private GresReader gpus(Optional<SiteFile> gres, HostListExpander hosts) {
    try {
      return new GresReader(
          gres.map(file -> new ConfFile(file).lines).orElse(List.of()), hosts, site.report);
    } catch (SyntaxException e) {
      site.report.differs(
          String.valueOf(e.getMessage()), "until it is mended, gres.conf is left out");
      return new GresReader(List.of(), hosts, site.report);
    }
  }

  private void topology(Optional<SiteFile> file) {
    Optional<ConfEntry> plugin = cluster.take("topologyplugin");
    if (file.filter(one -> one.name().endsWith(".yaml") || TopologyYaml.isIn(one.text()))
        .isPresent()) {
      yamlTopology(file.get());
      return;
    }
    if (plugin.isPresent() && (file.isEmpty() || !plugin.get().is(".*(tree|block)"))) {
      if (file.isPresent() || !plugin.get().is(".*(none|default|flat)")) {
        site.report.differs(
            plugin.get().shown(),
            "a topology is read from topology.yaml, or topology.conf for the tree and block plugins, so none is set; give that file, or apply a Topology");
      }
      return;
    }
    if (file.isEmpty()) {
      return;
    }
    SiteFile source = file.get();
    try {
      ConfFile parsed = new ConfFile(source);
      TopologyConf.Read read =
          parsed.included.isEmpty()
              ? TopologyConf.read(source.text(), source.name())
              : TopologyConf.read(
                  parsed.lines.stream()
                      .map(
                          line ->
                              line.stream()
                                  .map(pair -> pair.name() + "=\"" + pair.value() + "\"")
                                  .collect(Collectors.joining(" ")))
                      .collect(Collectors.joining("\n")),
                  source.name() + " with its includes, less comments");
      site.topology.mergeFrom(read.topology());
      read.warnings()
          .forEach(warning -> site.report.needless(warning, "placement counts switches"));
      if (plugin.isEmpty() && !lines.isEmpty()) {
        site.report.differs(
            source.name(),
            "Allot uses it, though Slurm does not without a TopologyPlugin; if it is stale, remove it");
      }
    } catch (SyntaxException e) {
      site.report.differs(
          String.valueOf(e.getMessage()), "until it is mended, the topology is left out");
    }
  }

  /** Slurm reads nothing else about its topology once it has this file. */
  private void yamlTopology(SiteFile file) {
    try {
      TopologyConf.Read read = TopologyYaml.read(file.text(), file.name());
      site.topology.mergeFrom(read.topology());
      read.warnings()
          .forEach(
              warning ->
                  site.report.differs(
                      warning, "give cluster_default: true to the one that is wanted"));
    } catch (SyntaxException e) {
      site.report.differs(
          String.valueOf(e.getMessage()), "until it is mended, the topology is left out");
    }
  }

  private boolean booksCores() {
    return cluster.peek("selecttypeparameters").stream()
        .flatMap(parameters -> parameters.items().stream())
        .anyMatch(item -> item.matches("(?i)cr_core(_memory)?"));
  }

  private Optional<Preemption> preemption() {
    Optional<ConfEntry> type = cluster.take("preempttype").filter(given -> !given.is(".*none"));
    if (type.isEmpty()) {
      return Optional.empty();
    }
    Preemption mode =
        cluster
            .take("preemptmode")
            .map(given -> QueueSettings.preemption(given, site.report))
            .orElse(Preemption.PREEMPTION_UNSPECIFIED);
    boolean byQos = type.get().is(".*qos");
    if (byQos ? site.qos.isEmpty() : !type.get().is(".*partition_prio")) {
      site.report.differs(
          type.get().shown(),
          "nothing here says which jobs give way; import the QOS too, or set their rank.tier and rank.preemption");
    }
    return byQos ? Optional.of(mode) : Optional.empty();
  }
}
