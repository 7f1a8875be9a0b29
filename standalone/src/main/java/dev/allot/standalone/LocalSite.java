package dev.allot.standalone;

import dev.allot.api.v1.Partition;
import dev.allot.client.AllotClient;
import dev.allot.client.ClientException;
import dev.allot.client.Trust;
import dev.allot.client.apply.ApplyPlan;
import dev.allot.client.apply.Document;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.SiteDocuments;
import dev.allot.client.apply.YamlReader;
import dev.allot.platform.auth.PrivateFiles;
import dev.allot.platform.errors.SettingException;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportedSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Applies what a slurm.conf sets, as "allot import slurm" and "allot apply" would. The data folder
 * remembers it, so that a start with the same file keeps what was changed by hand since.
 */
record LocalSite(DataFolder folder, Addresses addresses, String token) {
  /**
   * Without a site, undoes that of an earlier start.
   *
   * @return warnings
   */
  List<String> set(@Nullable ImportedSite site) throws IOException {
    Path memory = folder.resolve("slurm-conf.yaml");
    String before = Files.exists(memory) ? Files.readString(memory) : "";
    String wanted = site == null ? "" : SiteDocuments.replacing(site, List.of());
    if (wanted.equals(before)) {
      return List.of();
    }
    List<String> warnings = new ArrayList<>();
    ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
    try {
      List<String> former =
          before.isEmpty()
              ? List.of(SiteDocuments.FIRST_PARTITION)
              : YamlReader.read(before, memory.toString(), now).stream()
                  .filter(document -> document.kind() == SettingKind.PARTITION)
                  .map(Document::name)
                  .toList();
      ApplyPlan.replacing(
              YamlReader.read(
                  SiteDocuments.replacing(site == null ? plain() : site, former),
                  "the import",
                  now))
          .apply(
              new AllotClient(addresses.url(), token, Trust.system()),
              _ -> {},
              warning -> warnings.add(Printable.line(warning)));
    } catch (ClientException | SyntaxException refusal) {
      throw new SettingException(
          "Cannot set what --slurm-conf describes: " + refusal.getMessage() + ".",
          "\"allot import slurm\" shows the documents.");
    }
    PrivateFiles.write(memory, wanted);
    return warnings;
  }

  private static ImportedSite plain() {
    ImportedSite site = new ImportedSite();
    site.partitions.add(
        Partition.newBuilder()
            .setName(SiteDocuments.FIRST_PARTITION)
            .setNodes("ALL")
            .setIsDefault(true)
            .build());
    return site;
  }
}
