package dev.allot.slurm.imports;

import dev.allot.api.v1.Preemption;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.sacctmgr.AccountImport;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import dev.allot.slurm.site.topology.TopologyYaml;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Imports all of a Slurm site's files, recognizing each by its content. */
public final class SlurmImport {
  /** The first whose sign begins a line of the file, or else a part of slurm.conf. */
  private enum Form {
    CONF("(partitionname|clustername|slurmctldhost|controlmachine)\\h*+="),
    DUMP("(cluster|machine|parent|account|project|user|qos)\\h*+-"),
    SCRIPT("(sudo\\h++)?(\\S*sacctmgr\\h|(add|create|modify|update|remove|delete)\\h++\\w)"),
    SHARES("(?=[\\w|\\h]*+$)[\\w|\\h]*\\brawusage\\b"),
    JOBS("(?=[\\w|\\h]*+$)[\\w|\\h]*\\bjobid(raw)?\\b"),
    TOPOLOGY_YAML(TopologyYaml.SIGN),
    TOPOLOGY("(switchname|blockname|blocksizes)\\h*+="),
    GRES("([^#\"\\r\\n]*?\\h)?(name|autodetect)\\h*+=");

    private final Pattern sign;

    Form(String sign) {
      this.sign = Pattern.compile("(?im)^\\h*+(?:" + sign + ")");
    }

    static Form of(SiteFile file) {
      return Arrays.stream(values())
          .filter(form -> form.sign.matcher(file.text()).find())
          .findFirst()
          .orElse(CONF);
    }
  }

  private static final int MAX_LISTED = 20;

  private final Map<Form, List<SiteFile>> files;

  private SlurmImport(List<SiteFile> given) {
    files = given.stream().distinct().collect(Collectors.groupingBy(Form::of));
  }

  public static ImportedSite read(List<SiteFile> files) {
    return new SlurmImport(files).site();
  }

  private ImportedSite site() {
    if (!all(Form.JOBS).isEmpty()) {
      throw new SyntaxException(
          all(Form.JOBS).getFirst().name()
              + " lists jobs; give it to \"allot import jobs\" or \"allot replay\"");
    }
    ImportedSite site = new ImportedSite();
    AccountImport accounts = new AccountImport(site, clusterName());
    all(Form.DUMP).forEach(accounts::dump);
    all(Form.SCRIPT).forEach(accounts::script);
    site.accountsAreOutlines = all(Form.DUMP).isEmpty() && all(Form.SCRIPT).isEmpty();
    for (SiteFile shares : all(Form.SHARES)) {
      SshareImport.read(shares, accounts, site.accountsAreOutlines, site.report);
      site.report.differs(
          shares.name(),
          "RawUsage counts as core-seconds, GPU jobs' too; for GPU usage apart, set gpu in the RecentUsage documents");
    }
    site.qos.putAll(accounts.qos());
    Optional<Preemption> preemption =
        SlurmConf.read(all(Form.CONF), topology(), one(Form.GRES, "gres.conf"), site);
    accounts.finish(
        all(Form.CONF).isEmpty() ? Optional.of(Preemption.PREEMPTION_UNSPECIFIED) : preemption);
    if (all(Form.CONF).isEmpty()) {
      all(Form.GRES)
          .forEach(
              file ->
                  site.report.differs(
                      file.name(),
                      "it only gives the types of GPUs that slurm.conf declares; import that too"));
    }
    List<String> undefined =
        site.namedQos.stream()
            .filter(name -> !site.qos.containsKey(name) && !name.equals("normal"))
            .toList();
    if (!undefined.isEmpty()) {
      site.report.differs(
          "QOS " + String.join(", ", undefined),
          "no file defines them, so those that the cluster lacks are made without limits; import their \"add qos\" commands too");
    }
    refuseLostRestrictions(site.report.lostRestrictions());
    return site;
  }

  /** As in Slurm, topology.conf counts only where there is no topology.yaml. */
  private Optional<SiteFile> topology() {
    return one(Form.TOPOLOGY_YAML, "topology.yaml").or(() -> one(Form.TOPOLOGY, "topology.conf"));
  }

  private String clusterName() {
    return all(Form.CONF).stream()
        .flatMap(file -> new ConfFile(file).lines.stream())
        .flatMap(List::stream)
        .filter(pair -> pair.key().equals("clustername"))
        .map(ConfEntry::value)
        .reduce("", (_, last) -> last);
  }

  private static void refuseLostRestrictions(List<String> lostRestrictions) {
    if (!lostRestrictions.isEmpty()) {
      throw new SyntaxException(
          "nothing is imported, because it would let in people whom the site shuts out. "
              + lostRestrictions.stream().limit(MAX_LISTED).collect(Collectors.joining(". "))
              + (lostRestrictions.size() > MAX_LISTED
                  ? ". There are " + (lostRestrictions.size() - MAX_LISTED) + " more"
                  : ""));
    }
  }

  private List<SiteFile> all(Form form) {
    return files.getOrDefault(form, List.of());
  }

  /** The one that was given, or else the one beside slurm.conf. */
  private Optional<SiteFile> one(Form form, String name) {
    List<SiteFile> given = all(form);
    if (given.size() > 1) {
      throw new SyntaxException(
          given.getFirst().name()
              + " and "
              + given.getLast().name()
              + " are each a "
              + name
              + "; give one");
    }
    return given.stream()
        .findFirst()
        .or(() -> all(Form.CONF).stream().flatMap(conf -> conf.beside(name).stream()).findFirst());
  }
}
