package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Product;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Moving a page or rewording a heading must not leave a reader with a link that leads nowhere. */
class ManualLinksTest {
  private static final Path ROOT = Product.ROOT.toAbsolutePath().normalize();
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
  private static final Pattern PAGE_PATH =
      Pattern.compile("(?<![\\w/])(docs/[\\w/-]+\\.md(?:#[\\w-]+)?)");

  @Test
  void everyRelativeLinkLeadsToAFileAndAHeading() throws IOException {
    List<Path> pages = new ArrayList<>(pagesOfTheManual());
    Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md")
        .map(ROOT::resolve)
        .forEach(pages::add);
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (String link : matches(RELATIVE_LINK, prose(page))) {
        if (!resolves(page, link)) {
          broken.add(ROOT.relativize(page) + " links to " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void everyPageThatASourceFileNamesExists() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path source : filesUnder(ROOT)) {
      // Any bytes are valid in this encoding, so binary files need no special case.
      String text = Files.readString(source, StandardCharsets.ISO_8859_1);
      for (String path : text.contains("docs/") ? matches(PAGE_PATH, text) : List.<String>of()) {
        if (!resolves(ROOT.resolve("README.md"), path)) {
          broken.add(ROOT.relativize(source) + " names " + path);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void everyPageIsInTheIndexOfItsFolder() throws IOException {
    assertThat(pagesOfTheManual())
        .filteredOn(page -> !page.endsWith("README.md") && !page.endsWith("architecture.md"))
        .isNotEmpty()
        .allSatisfy(
            page ->
                assertThat(matches(RELATIVE_LINK, prose(page.resolveSibling("README.md"))))
                    .contains(page.getFileName().toString()));
  }

  private static boolean resolves(Path from, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]);
    return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  /** The anchors that GitHub gives to a page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return matches(HEADING, prose(page)).stream()
        .map(heading -> heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", ""))
        .map(heading -> heading.replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) throws IOException {
    return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
  }

  private static List<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static List<Path> pagesOfTheManual() throws IOException {
    return filesUnder(ROOT.resolve("docs")).stream()
        .filter(file -> file.toString().endsWith(".md"))
        .toList();
  }

  /** Leaves out what the build makes, and hidden folders such as Git's and a cluster's data. */
  private static List<Path> filesUnder(Path top) throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        top,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean skipped =
                !folder.equals(top)
                    && (folder.endsWith("target")
                        || folder.getFileName().toString().startsWith("."));
            return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return files;
  }
}
