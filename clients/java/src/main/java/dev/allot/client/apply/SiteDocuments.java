package dev.allot.client.apply;

import com.google.protobuf.Message;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Qos;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Writes an imported site as the documents that set up a new cluster to match it. */
public final class SiteDocuments {
  /** What a new cluster starts with. */
  public static final String FIRST_PARTITION = "batch";

  private static final String FIRST_QOS = "normal";

  private final List<Map<String, Object>> documents = new ArrayList<>();

  private SiteDocuments() {}

  /** The documents state only what the site's files state. */
  public static String write(ImportedSite site) {
    return write(site, false, List.of(FIRST_PARTITION));
  }

  /**
   * For {@link ApplyPlan#replacing}, to undo what an earlier site with these partitions has set.
   */
  public static String replacing(ImportedSite site, Collection<String> partitions) {
    return write(site, true, partitions);
  }

  private static String write(ImportedSite site, boolean whole, Collection<String> former) {
    SiteDocuments all = new SiteDocuments();
    site.nodesBy(node -> node(node, !whole))
        .forEach(
            (node, names) -> all.add(SettingKind.NODE, node.toBuilder().setName(names).build()));
    all.addStated(SettingKind.TOPOLOGY, site.topology.build(), whole);
    site.qos.values().forEach(qos -> all.add(SettingKind.QOS, qos));
    site.namedQos.stream()
        .filter(name -> !site.qos.containsKey(name) && !name.equals(FIRST_QOS))
        .forEach(
            name ->
                all.add(SettingKind.QOS, Qos.newBuilder().setName(name).build())
                    .put("ensure", "present"));
    site.partitions.forEach(partition -> all.add(SettingKind.PARTITION, partition));
    former.stream()
        .filter(
            name ->
                !site.partitions.isEmpty()
                    && site.partitions.stream().noneMatch(kept -> kept.getName().equals(name)))
        .forEach(
            name ->
                all.add(SettingKind.PARTITION, Partition.newBuilder().setName(name).build())
                    .put("ensure", "absent"));
    all.addStated(SettingKind.POLICY, site.policy.build(), whole);
    all.addStated(SettingKind.PROGRAMME, site.programme.build(), false);
    for (Map<String, Object> account : YamlWriter.accountDocuments(site.accounts, site.members)) {
      if (site.accountsAreOutlines) {
        account.put("ensure", "present");
      }
      // An empty list would remove those who have been added since.
      account.remove("members", List.of());
      all.documents.add(account);
    }
    site.usage.forEach(usage -> all.add(SettingKind.RECENT_USAGE, usage));
    return YamlWriter.dump(all.documents);
  }

  private static Node node(SiteNode declared, boolean withCapacity) {
    Node.Builder node =
        Node.newBuilder()
            .addAllFeatures(declared.features())
            .setWeight(declared.weight())
            .putAllGenericResources(declared.genericResources());
    if (withCapacity) {
      node.getCapacityBuilder()
          .setCpus(declared.cpus())
          .setMemoryMib(declared.memoryMib())
          .setGpus(declared.gpuTypes().size());
      if (declared.gpuTypes().stream().anyMatch(type -> !type.isEmpty())) {
        node.addAllGpuTypes(declared.gpuTypes());
      }
    }
    return node.build();
  }

  private void addStated(SettingKind kind, Message setting, boolean evenIfEmpty) {
    if (evenIfEmpty || setting.getSerializedSize() > 0) {
      add(kind, setting);
    }
  }

  private Map<String, Object> add(SettingKind kind, Message setting) {
    documents.add(YamlWriter.document(kind, setting));
    return documents.getLast();
  }
}
