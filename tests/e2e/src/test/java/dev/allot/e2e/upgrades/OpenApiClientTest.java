package dev.allot.e2e.upgrades;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A client that takes every route, name and type from /openapi.json, as a generated one does. */
@OnSharedCluster
class OpenApiClientTest {
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final String SCHEMA = "/content/application~1json/schema";

  private record Operation(String verb, String path, JsonNode description) {}

  private final Client admin = Up.shared().admin;
  private final Map<String, Operation> operations = new TreeMap<>();
  private JsonNode document;

  @BeforeEach
  void readTheDocument() throws Exception {
    document = JSON.readTree(admin.http("GET", "/openapi.json", "").body());
    document
        .get("paths")
        .forEachEntry(
            (path, verbs) ->
                verbs.forEachEntry(
                    (verb, one) ->
                        assertThat(
                                operations.put(
                                    one.get("operationId").asString(),
                                    new Operation(verb.toUpperCase(Locale.ROOT), path, one)))
                            .as("another with the id of %s %s", verb, path)
                            .isNull()));
  }

  @Test
  void aJobIsSubmittedAndFollowedAndAllAnswersFitTheirSchemas(@TempDir Path work) throws Exception {
    ObjectNode job =
        JSON.createObjectNode()
            .put("script", "#!/bin/sh\nexit 3")
            .put("workDir", work.toString())
            .put("timeLimit", "60s")
            .put("requeue", false);
    job.putObject("resources").put("cpusPerTask", 1).put("memoryPerNodeMib", "10");
    Map<String, String> id = Map.of("id", call("SubmitJob", Map.of(), job).get("id").asString());

    Waiting.await().until(() -> call("GetJob", id, null).path("exitCode").asInt() == 3);
    assertThat(call("GetJob", Map.of("id", "999999999"), null).at("/error/status").asString())
        .isEqualTo("NOT_FOUND");
    List<String> lists =
        operations.keySet().stream()
            .filter(name -> name.matches("List.*|Get(Policy|Programme|Topology|Usage|Identity)"))
            .toList();
    assertThat(lists).contains("ListJobs", "ListNodes");
    for (String name : lists) {
      call(name, Map.of(), null);
    }
  }

  /**
   * The caller may make no call, so a request that is understood is denied, and changes nothing.
   */
  @Test
  void theServerUnderstandsEveryParameterAndPropertyAsItIsDescribed() throws Exception {
    Client nobody = admin.as("openapi", Role.ROLE_LOGIN);
    assertThat(
            send(
                    nobody,
                    operations.get("SubmitJob"),
                    Map.of(),
                    JSON.createObjectNode().put("requeue", 7))
                .statusCode())
        .isEqualTo(400);
    Set<String> tried = new HashSet<>();
    for (Operation operation : operations.values()) {
      Map<String, String> parameters = new HashMap<>();
      for (JsonNode parameter : operation.description().get("parameters")) {
        JsonNode schema = parameter.get("schema");
        parameters.put(
            parameter.get("name").asString(),
            samples(schema.has("items") ? schema.get("items") : schema, tried)
                .getFirst()
                .asString());
      }
      JsonNode body = operation.description().at("/requestBody" + SCHEMA);
      for (JsonNode sample :
          body.isMissingNode() ? Collections.<JsonNode>singletonList(null) : samples(body, tried)) {
        HttpResponse<String> answer = send(nobody, operation, parameters, sample);
        assertThat(answer.statusCode())
            .as("%s %s: %s", answer.uri(), sample, answer.body())
            .isEqualTo(403);
      }
    }
  }

  private JsonNode call(String name, Map<String, String> parameters, JsonNode body)
      throws Exception {
    Operation operation = operations.get(name);
    if (body != null) {
      check(name, body, operation.description().at("/requestBody" + SCHEMA));
    }
    HttpResponse<String> response = send(admin, operation, parameters, body);
    JsonNode answer = JSON.readTree(response.body());
    check(
        name,
        answer,
        operation
            .description()
            .at("/responses/" + (response.statusCode() == 200 ? "200" : "default") + SCHEMA));
    return answer;
  }

  private static HttpResponse<String> send(
      Client client, Operation operation, Map<String, String> parameters, JsonNode body)
      throws Exception {
    String path = operation.path();
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (JsonNode parameter : operation.description().get("parameters")) {
      String name = parameter.get("name").asString();
      if (parameter.get("in").asString().equals("path")) {
        path = path.replace("{" + name + "}", parameters.get(name));
      } else if (parameters.containsKey(name)) {
        query.add(name + "=" + URLEncoder.encode(parameters.get(name), UTF_8));
      }
    }
    return client.http(operation.verb(), path + query, body == null ? "" : body.toString());
  }

  /** Values of a schema. An object gets one property at a time, since some exclude each other. */
  private List<JsonNode> samples(JsonNode given, Set<String> tried) {
    JsonNode schema = resolved(given);
    List<JsonNode> samples = new ArrayList<>();
    switch (schema.get("type").asString()) {
      case "object" -> {
        samples.add(JSON.createObjectNode());
        if (schema.has("additionalProperties")) {
          samples(schema.get("additionalProperties"), tried)
              .forEach(value -> samples.add(JSON.createObjectNode().set("key", value)));
        } else if (tried.add(given.get("$ref").asString())) {
          schema
              .get("properties")
              .forEachEntry(
                  (name, property) ->
                      samples(property, tried)
                          .forEach(value -> samples.add(JSON.createObjectNode().set(name, value))));
        }
      }
      case "array" ->
          samples(schema.get("items"), tried)
              .forEach(item -> samples.add(JSON.createArrayNode().add(item)));
      case "boolean" -> samples.add(JSON.valueToTree(true));
      case "integer" -> samples.add(JSON.valueToTree(1));
      case "number" -> samples.add(JSON.valueToTree(1.5));
      default ->
          samples.add(
              schema.has("enum")
                  ? schema.get("enum").get(1)
                  : JSON.valueToTree(
                      switch (schema.path("format").asString("")) {
                        case "date-time" -> "2030-01-01T00:00:00Z";
                        case "int64" -> "1";
                        default -> schema.path("example").asString("name");
                      }));
    }
    return samples;
  }

  private void check(String place, JsonNode value, JsonNode given) {
    assertThat(given.isMissingNode()).as("%s is not described", place).isFalse();
    JsonNode schema = resolved(given);
    boolean fits =
        switch (schema.get("type").asString()) {
          case "object" -> value.isObject();
          case "array" -> value.isArray();
          case "boolean" -> value.isBoolean();
          case "integer" -> value.isInt();
          case "number" -> value.isNumber();
          default ->
              value.isString()
                  && value.asString().matches(schema.path("pattern").asString("(?s).*"))
                  && (!schema.has("enum")
                      || schema.get("enum").valueStream().anyMatch(value::equals));
        };
    assertThat(fits).as("%s is %s, and not %s", place, value, schema).isTrue();
    if (value.isArray()) {
      value.forEach(item -> check(place + "[]", item, schema.get("items")));
    } else if (schema.has("properties")) {
      value.forEachEntry(
          (name, part) -> check(place + "." + name, part, schema.get("properties").path(name)));
    } else if (schema.has("additionalProperties")) {
      value.forEachEntry(
          (name, part) -> check(place + "." + name, part, schema.get("additionalProperties")));
    }
  }

  private JsonNode resolved(JsonNode schema) {
    return schema.has("$ref") ? document.at(schema.get("$ref").asString().substring(1)) : schema;
  }
}
