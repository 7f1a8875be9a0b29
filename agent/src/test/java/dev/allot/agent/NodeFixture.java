package dev.allot.agent;

import com.google.protobuf.Timestamp;
import dev.allot.agent.care.CareSettings;
import dev.allot.agent.core.ProtoTimes;
import dev.allot.agent.limits.Gpu;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Launch;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.v1.NodeShare;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A spool, a working directory and a node service for tests that run real processes. */
abstract class NodeFixture {
  static final String ME = System.getProperty("user.name");

  /** Ends when the test makes the file "go", or when its folder is removed after a failure. */
  static final String AWAIT_GO = "while [ ! -e go ] && [ -d \"$PWD\" ]; do sleep 0.05; done\n";

  @TempDir Path folder;
  Path work;
  FakeNodeService service;
  Hardware hardware = new Hardware(List.of(), List.of(Gpu.declared(0, "a100")), null);
  CareSettings care = CareSettings.NONE;
  private final Timestamp submitted = ProtoTimes.timestamp(Instant.now());
  private Agent agent;

  @BeforeEach
  void startService() throws IOException {
    work = Files.createDirectory(folder.resolve("work")).toRealPath();
    service = new FakeNodeService();
  }

  @AfterEach
  void stopAll() {
    stopAgent();
    service.close();
  }

  AgentSettings settings(boolean allowRoot) {
    return new AgentSettings(
        "n1",
        service.address(),
        "token",
        folder.resolve("spool"),
        4,
        1024,
        hardware,
        allowRoot,
        Duration.ofMillis(500),
        InetAddress.getLoopbackAddress(),
        care,
        null,
        false);
  }

  Hello startAgent(boolean allowRoot) throws InterruptedException {
    agent = Agent.start(settings(allowRoot));
    return service.nextHello();
  }

  void stopAgent() {
    if (agent != null) {
      agent.close();
      agent = null;
    }
  }

  Run.Builder run(long job, String body) {
    NodeShare.Builder share = NodeShare.newBuilder().setNode("n1").setTasks(1);
    share.getResourcesBuilder().setCpus(2);
    Run.Builder run = Run.newBuilder().setId(FakeNodeService.id(job)).addShares(share);
    Launch.Builder launch = run.getLaunchBuilder().setScript("#!/bin/sh\n" + body);
    launch.getInvocationBuilder().setUmask(0b000_010_010).putEnvironment("PATH", "/usr/bin:/bin");
    launch
        .getJobBuilder()
        .setId(Long.toString(job))
        .setAttempt(1)
        .setSubmitTime(submitted)
        .setName("test")
        .setOwner(ME)
        .setWorkDir(work.toString())
        .addAllocation(share);
    return run;
  }

  String text(String file) throws IOException {
    return Files.readString(work.resolve(file));
  }

  /** Waits until a job has written that many whole lines. */
  List<String> awaitLines(String file, int count) throws IOException {
    FakeNodeService.eventually(
        () ->
            Files.exists(work.resolve(file))
                && text(file).chars().filter(c -> c == '\n').count() >= count);
    return text(file).lines().toList();
  }

  void go() throws IOException {
    Files.createFile(work.resolve("go"));
  }

  /** A zombie is dead, though a container's first process may never collect it. */
  static boolean isAlive(String pid) {
    return ProcessHandle.of(Long.parseLong(pid)).flatMap(p -> p.info().command()).isPresent();
  }
}
