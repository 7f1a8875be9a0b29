package dev.allot.e2e.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.protobuf.util.JsonFormat;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.TestJobResponse;
import dev.allot.cli.Main;
import dev.allot.engine.Engine;
import dev.allot.engine.cluster.topology.Topology;
import dev.allot.engine.events.EngineSettings;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.explain.Trial;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.accounts.AccountMessages;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.auth.Caller;
import dev.allot.scheduler.api.jobs.Submission;
import dev.allot.scheduler.leader.RefusalErrors;
import dev.allot.scheduler.mapping.ForecastMessages;
import dev.allot.scheduler.mapping.JobMessages;
import dev.allot.scheduler.mapping.StoredJobs;
import dev.allot.slurm.values.HostList;
import io.grpc.StatusRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The cluster of the recordings: the scheduler's reading of submissions and its engine, behind
 * HTTP.
 */
final class StandardCluster implements AutoCloseable {
  record Result(int status, String out, String err) {}

  private static final String POLICY =
      """
      {partitions: [
         {name: batch, nodes: ALL, isDefault: true, defaultTime: '3600s', maxTime: '604800s', defaultMemoryPerCpuMib: 1000},
         {name: debug, nodes: 'n[1-2]', maxTime: '1800s', defaultMemoryPerCpuMib: 1000},
         {name: long, nodes: 'n[1-8]', defaultMemoryPerCpuMib: 1000}],
       qos: [{name: normal, isDefault: true}, {name: high}],
       policy: {licences: {matlab: 10, ansys: 2}}}\
      """;
  private static final String ACCOUNTS =
      """
      {programme: {halfLife: '604800s', memoryMibPerCore: 4000, coresPerRgu: 1, memoryMibPerRgu: 4000},
       accounts: [{name: root}, {name: physics, parent: root}, {name: chem, parent: root}],
       members: [{account: physics, user: alice, isDefault: true}, {account: chem, user: alice}, {account: chem, user: bob, isDefault: true}]}\
      """;
  private static final EngineSettings SETTINGS =
      new EngineSettings(600_000, 10_000, HostList.ORDER);

  private final HttpServer server;
  private final Engine engine;
  private final long now = System.currentTimeMillis();

  /** The job that the last command made, as it would be read from storage, or null. */
  volatile Job made;

  /** With "busy", ten jobs of bob's hold every node. */
  StandardCluster(boolean busy) throws IOException {
    StoredPolicy.Builder policy = StoredPolicy.newBuilder();
    JsonFormat.parser().merge(POLICY, policy);
    AccountTree.Builder accounts = AccountTree.newBuilder();
    JsonFormat.parser().merge(ACCOUNTS, accounts);
    engine = new Engine(SETTINGS, PolicyMessages.read(policy.build()), List.of(), 0);
    engine.apply(new Event.SetAccounts(AccountMessages.read(accounts.build())), now);
    List<Node> nodes =
        new ArrayList<>(List.of(node("g1", "a100", "amd"), node("g2", "v100", "intel")));
    for (int i = 1; i <= 8; i++) {
      nodes.add(node("n" + i, "", i <= 4 ? "intel" : "amd", "ib"));
    }
    engine.apply(new Event.Inventory(nodes, Topology.FLAT), now);
    for (int i = 0; busy && i < nodes.size(); i++) {
      submit(
          SubmitJobRequest.newBuilder()
              .setScript("#!/bin/sh\n#SBATCH --exclusive -t 600\n")
              .build(),
          "bob",
          false);
    }
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  private static Node node(String name, String gpu, String... features) {
    Resources capacity = Resources.of(16, 64_000);
    return gpu.isEmpty()
        ? new Node(name, capacity, List.of(), Set.of(features), 0, true)
        : new Node(
            name,
            capacity.plus(Resources.GPU, 4).plus(Resources.gpu(gpu), 4),
            Collections.nCopies(4, gpu),
            Set.of(features),
            0,
            true);
  }

  Result run(List<String> words, Map<String, String> variables, Path directory, String input) {
    made = null;
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("ALLOT_URL", "http://127.0.0.1:" + server.getAddress().getPort());
    environment.put("ALLOT_TOKEN", "e30.e30.x");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            words,
            environment,
            directory,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            err);
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  private void answer(HttpExchange exchange) throws IOException {
    SubmitJobRequest request = SubmitJobRequest.parseFrom(exchange.getRequestBody());
    boolean test = exchange.getRequestURI().getPath().endsWith(":test");
    int status = 200;
    byte[] body;
    try {
      Job job = submit(request, "alice", test);
      body = (test ? TestJobResponse.newBuilder().setJob(job).build() : job).toByteArray();
      exchange.getResponseHeaders().set("Content-Type", "application/x-protobuf");
    } catch (StatusRuntimeException e) {
      status = 400;
      body =
          new Gson()
              .toJson(Map.of("error", Map.of("message", e.getStatus().getDescription())))
              .getBytes(UTF_8);
    }
    try (exchange) {
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body);
    }
  }

  private synchronized Job submit(SubmitJobRequest request, String user, boolean test) {
    Event.Submission submission =
        Submission.read(request, new Caller(user, Role.ROLE_USER, Instant.MAX), true, "")
            .job()
            .submission();
    if (test) {
      Trial trial = Trial.of(SETTINGS, engine.snapshot(), List.of(), submission, now);
      accepted(trial.outcome());
      return JobMessages.facts(trial.admitted())
          .setPlannedStart(
              ForecastMessages.message(trial.planned(SETTINGS, now).orElseThrow().start()))
          .build();
    }
    long id = accepted(engine.apply(new Event.Submit(List.of(submission)), now));
    made =
        engine.decide(now).jobs().stream()
            .filter(job -> job.id() == id)
            .map(job -> JobMessages.facts(StoredJobs.decode(StoredJobs.encode(job))).build())
            .findFirst()
            .orElseThrow();
    return made;
  }

  private static long accepted(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Accepted accepted -> accepted.jobIds().getFirst();
      case Outcome.Refused refusal -> throw RefusalErrors.error(refusal, "");
    };
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
