package dev.allot.standalone;

import dev.allot.api.v1.Partition;
import dev.allot.cli.documents.Document;
import dev.allot.cli.documents.Kind;
import dev.allot.cli.documents.Plan;
import dev.allot.cli.documents.SiteDocuments;
import dev.allot.cli.documents.YamlReader;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.platform.auth.PrivateFiles;
import dev.allot.platform.errors.SettingException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.Site;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
  List<String> set(@Nullable Site site) throws IOException {
    Path memory = folder.resolve("slurm-conf.yaml");
    String before = Files.exists(memory) ? Files.readString(memory) : "";
    String wanted = site == null ? "" : SiteDocuments.replacing(site, List.of());
    if (wanted.equals(before)) {
      return List.of();
    }
    ByteArrayOutputStream warnings = new ByteArrayOutputStream();
    Shell shell =
        new Shell(
            "allot",
            Map.of("ALLOT_URL", addresses.url(), "ALLOT_TOKEN", token),
            memory.resolveSibling(""),
            InputStream.nullInputStream(),
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8),
            new PrintStream(warnings, true, StandardCharsets.UTF_8),
            () -> false);
    try {
      List<String> former =
          before.isEmpty()
              ? List.of(SiteDocuments.FIRST_PARTITION)
              : YamlReader.read(before, memory.toString(), shell.now()).stream()
                  .filter(document -> document.kind() == Kind.PARTITION)
                  .map(Document::name)
                  .toList();
      Plan.replacing(
              YamlReader.read(
                  SiteDocuments.replacing(site == null ? plain() : site, former),
                  "the import",
                  shell.now()))
          .apply(shell);
    } catch (CommandException | SyntaxException refusal) {
      throw new SettingException(
          "Cannot set what --slurm-conf describes: " + refusal.getMessage() + ".",
          "\"allot import slurm\" shows the documents.");
    }
    PrivateFiles.write(memory, wanted);
    return warnings
        .toString(StandardCharsets.UTF_8)
        .lines()
        .map(line -> line.replaceFirst("^allot: warning: ", ""))
        .toList();
  }

  private static Site plain() {
    Site site = new Site();
    site.partitions.add(
        Partition.newBuilder()
            .setName(SiteDocuments.FIRST_PARTITION)
            .setNodes("ALL")
            .setIsDefault(true)
            .build());
    return site;
  }
}
