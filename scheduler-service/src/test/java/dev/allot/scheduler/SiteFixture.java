package dev.allot.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** For tests that change the shared cluster's policy or accounts, which are put back after each. */
abstract class SiteFixture {
  final Client api = TestCluster.shared().admin;
  @TempDir Path work;

  @AfterEach
  void restore() throws Exception {
    api.call("POST", "jobs:batchControl", "{'action': 'JOB_ACTION_CANCEL', 'all': true}");
    Waiting.await()
        .until(() -> api.list(ListJobsRequest.newBuilder()).stream().allMatch(Job::hasEndTime));
    api.call("PATCH", "policy?updateMask=paused,weights,backfill,licences,rules", "{}");
    api.call("PUT", "topology", "{}");
    for (String made : List.of("reservations/course", "partitions/short", "qos/low", "qos/high")) {
      assertThat(api.http("DELETE", "/v1/" + made, "").statusCode()).isIn(200, 404);
    }
    for (JsonNode award : api.json("GET awards", "").get("awards")) {
      api.call("DELETE", "awards/" + award.get("name").asString(), "");
    }
    for (JsonNode account : api.json("GET accounts", "").get("accounts")) {
      String name = account.get("name").asString();
      if (!name.equals("root")) {
        api.call("DELETE", "accounts/" + name, "");
      }
    }
    api.call("PATCH", "programme?updateMask=timeZone,cores,halfLife", "{}");
  }

  /** A script with more fields, in JSON with single quotes. */
  SubmitJobRequest.Builder request(String body, String fields) throws IOException {
    SubmitJobRequest.Builder request = SubmitJobRequest.newBuilder();
    JsonFormat.parser().merge(("{" + fields + "}").replace('\'', '"'), request);
    return Client.script(work, body).mergeFrom(request.build());
  }

  String submit(String body, String fields) throws IOException {
    return api.submit(request(body, fields));
  }

  /** Submits a job that runs until {@link #go}, and waits until its node has started it. */
  Job occupy(String fields) throws IOException {
    String id = submit(Client.untilExists("go"), fields);
    return Waiting.await().until(() -> api.job(id), job -> job.getStdoutPath().startsWith("/"));
  }

  void go() throws IOException {
    Files.createFile(work.resolve("go"));
  }

  static List<String> nodes(List<NodeShare> shares) {
    return shares.stream().map(NodeShare::getNode).toList();
  }

  static long millis(com.google.protobuf.Timestamp time) {
    return Timestamps.toMillis(time);
  }
}
