package dev.allot.agent.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** The kernel's resctrl file system. Paths are relative to its root. */
public interface ResctrlFiles {
  String read(String path) throws IOException;

  void write(String path, String text) throws IOException;

  void makeGroup(String name) throws IOException;

  void removeGroup(String name) throws IOException;

  /** The names of the folders in a folder; none if it does not exist. */
  List<String> folders(String path) throws IOException;

  static ResctrlFiles at(Path root) {
    return new ResctrlFiles() {
      @Override
      public String read(String path) throws IOException {
        return Files.readString(root.resolve(path));
      }

      @Override
      public void write(String path, String text) throws IOException {
        Files.writeString(root.resolve(path), text, StandardOpenOption.WRITE);
      }

      @Override
      public void makeGroup(String name) throws IOException {
        Files.createDirectory(root.resolve(name));
      }

      @Override
      public void removeGroup(String name) throws IOException {
        Files.delete(root.resolve(name));
      }

      @Override
      public List<String> folders(String path) throws IOException {
        if (!Files.isDirectory(root.resolve(path))) {
          return List.of();
        }
        try (Stream<Path> entries = Files.list(root.resolve(path))) {
          return entries
              .filter(Files::isDirectory)
              .map(entry -> String.valueOf(entry.getFileName()))
              .sorted()
              .toList();
        }
      }
    };
  }
}
