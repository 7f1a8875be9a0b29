package dev.allot.e2e.faults;

import dev.allot.e2e.rig.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One program on its host. */
final class Part {
  final String name;
  final Host host;
  private final Path folder;
  private final List<String> command;
  private final String readyLine;
  private Child process;

  Part(String name, Host host, Path folder, List<String> command, String readyLine) {
    this.name = name;
    this.host = host;
    this.folder = folder;
    this.command = new ArrayList<>(command);
    this.readyLine = readyLine;
  }

  void addArgument(String argument) {
    if (!command.contains(argument)) {
      command.add(argument);
    }
  }

  void launch() throws IOException {
    process =
        new Child(
            Files.createDirectories(folder.resolve("logs").resolve(name)),
            Map.of(),
            host.command(command));
  }

  void awaitReady() {
    process.awaitOutput(readyLine);
  }

  void start() throws IOException {
    launch();
    awaitReady();
  }

  boolean isAlive() {
    return process != null && process.isAlive();
  }

  void kill() {
    process.kill();
  }

  /** As a power cut would, but that what they have written is kept. */
  void killWithChildren() {
    List<ProcessHandle> children = process.handle().descendants().toList();
    children.forEach(ProcessHandle::destroyForcibly);
    kill();
  }

  void signal(String signal) throws IOException {
    Host.shell(folder, "kill -" + signal + " " + process.handle().pid());
  }

  void stop(String signal) throws IOException {
    signal(signal);
    process.awaitExit();
  }

  @Override
  public String toString() {
    return name;
  }
}
