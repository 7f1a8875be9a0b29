package dev.allot.slurm.site;

import dev.allot.api.v1.Account;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Policy;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.SubmissionRule;
import dev.allot.api.v1.Topology;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** The nodes, partitions, accounts and policy that an import has read from a site's files. */
public final class ImportedSite {
  /** Ends the name of a rule that lets a partition take jobs only from some hosts. */
  public static final String SUBMIT_HOSTS = "-submit-hosts";

  public final ImportReport report = new ImportReport();
  public final SequencedMap<String, SiteNode> nodes = new LinkedHashMap<>();

  /** For the agents of all nodes. */
  public final List<String> agentOptions = new ArrayList<>();

  public final Topology.Builder topology = Topology.newBuilder();
  public final List<Partition> partitions = new ArrayList<>();
  public final SortedMap<String, Qos> qos = new TreeMap<>();

  /** The QOS that something names, whether or not the files define them. */
  public final SortedSet<String> namedQos = new TreeSet<>();

  public final Policy.Builder policy = Policy.newBuilder();
  public final Programme.Builder programme = Programme.newBuilder();
  public final List<Account> accounts = new ArrayList<>();
  public final List<Member> members = new ArrayList<>();

  /** Whether only the accounts' names and shares are known, so that they must not replace any. */
  public boolean accountsAreOutlines;

  public final List<RecentUsage> usage = new ArrayList<>();

  /** The nodes' host lists, by what the nodes have in common. */
  public <T> SequencedMap<T, String> nodesBy(Function<SiteNode, T> trait) {
    Map<T, List<String>> groups = new LinkedHashMap<>();
    nodes
        .values()
        .forEach(
            node ->
                groups.computeIfAbsent(trait.apply(node), _ -> new ArrayList<>()).add(node.name()));
    SequencedMap<T, String> lists = new LinkedHashMap<>();
    groups.forEach((shared, names) -> lists.put(shared, HostList.compress(names)));
    return lists;
  }

  /** Lets every partition take jobs from any host. */
  public void dropSubmitHosts() {
    List<SubmissionRule> kept =
        policy.getRulesList().stream()
            .filter(rule -> !rule.getName().endsWith(SUBMIT_HOSTS))
            .toList();
    policy.clearRules().addAllRules(kept);
  }
}
