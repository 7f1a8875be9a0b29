package dev.allot.controller;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.mockwebserver.crud.AttributeSet;
import io.fabric8.mockwebserver.dsl.HttpMethod;
import io.fabric8.mockwebserver.http.Buffer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Fabric8's Kubernetes API in memory, corrected where it differs from a real server. */
final class InMemoryApi extends KubernetesCrudDispatcher {
  /** Marking a resource for deletion raises its generation. */
  @Override
  public void processEvent(
      String path,
      AttributeSet ofPath,
      AttributeSet former,
      GenericKubernetesResource resource,
      String json) {
    String changed = json;
    if (resource != null
        && resource.isMarkedForDeletion()
        && !findResource(former).getValue().contains("deletionTimestamp")) {
      resource.getMetadata().setGeneration(resource.getMetadata().getGeneration() + 1);
      changed = new KubernetesSerialization().asJson(resource);
    }
    super.processEvent(path, ofPath, former, resource, changed);
  }

  /** A merge patch replaces a list, and does not append to it. */
  @Override
  public MockResponse handlePatch(RecordedRequest request) {
    MockResponse present = handleGet(request.getPath().replaceFirst("/status$", ""));
    if (present.code() != 200 || !request.getHeader("Content-Type").contains("merge-patch")) {
      return super.handlePatch(request);
    }
    JsonNode patched =
        merge(
            JsonMapper.shared().readTree(present.getBody().readUtf8()),
            JsonMapper.shared().readTree(request.getUtf8Body()));
    return handleUpdate(
        new RecordedRequest(
            request.getHttpVersion(),
            HttpMethod.PUT,
            request.getPath(),
            request.getHeaders(),
            new Buffer().writeUtf8(patched.toString())));
  }

  /** As RFC 7386 defines it. */
  private static JsonNode merge(JsonNode target, JsonNode patch) {
    if (!patch.isObject()) {
      return patch;
    }
    ObjectNode merged =
        target instanceof ObjectNode object ? object : JsonMapper.shared().createObjectNode();
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      if (field.getValue().isNull()) {
        merged.remove(field.getKey());
      } else {
        merged.set(field.getKey(), merge(merged.path(field.getKey()), field.getValue()));
      }
    }
    return merged;
  }
}
