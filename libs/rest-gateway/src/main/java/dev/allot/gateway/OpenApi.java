package dev.allot.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.HttpBody;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.allot.api.v1.AccessProto;
import java.util.Locale;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the OpenAPI 3.1 document of the routes. */
final class OpenApi {
  private static final String SKELETON =
      """
      {
        "openapi": "3.1.0",
        "info": {"title": "Allot", "version": "v1", "description": "Submits and follows batch jobs. Every call needs a bearer token."},
        "security": [{"bearer": []}],
        "tags": [],
        "paths": {},
        "components": {
          "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}},
          "schemas": {"Error": {"type": "object", "properties": {"error": {"type": "object", "properties": {
            "code": {"type": "integer", "description": "The HTTP status."},
            "status": {"type": "string", "description": "The name of the gRPC status."},
            "message": {"type": "string"},
            "details": {"type": "array", "items": {"type": "object"}, "description": "Error details of google.rpc."}
          }}}}}
        }
      }
      """;

  private final ObjectNode root = (ObjectNode) Json.MAPPER.readTree(SKELETON);
  private final ObjectNode schemas = root.withObject("/components/schemas");
  private final ProtoComments comments;

  private OpenApi(ProtoComments comments) {
    this.comments = comments;
  }

  static byte[] document(ApiCatalog catalog) {
    OpenApi api = new OpenApi(new ProtoComments(catalog.sources()));
    catalog.routes().stream()
        .map(route -> route.method().getService())
        .distinct()
        .forEach(
            service ->
                api.root
                    .withArrayProperty("tags")
                    .addObject()
                    .put("name", service.getName())
                    .put("description", api.comments.of(service)));
    catalog.routes().forEach(api::addOperation);
    return api.root.toPrettyString().getBytes(UTF_8);
  }

  private void addOperation(Route route) {
    MethodDescriptor method = route.method();
    // OpenAPI takes /jobs/{id} and /jobs/{job.id} for one path, so both get the short name.
    String path = route.template().replaceAll("\\{[a-z_.]+\\.", "{");
    String role = method.getOptions().getExtension(AccessProto.role).name();
    ObjectNode operation =
        root.withObjectProperty("paths")
            .withObjectProperty(path)
            .putObject(route.verb().toLowerCase(Locale.ROOT))
            .put("operationId", method.getName())
            .put("summary", comments.of(method).split("(?<=\\.) ", 2)[0])
            .put("description", comments.of(method) + " Needs " + role + ".");
    operation.putArray("tags").add(method.getService().getName());
    ArrayNode parameters = operation.putArray("parameters");
    for (String variable : route.variables()) {
      parameters
          .addObject()
          .put("name", variable.substring(variable.lastIndexOf('.') + 1))
          .put("in", "path")
          .put("required", true)
          .putObject("schema")
          .put("type", "string");
    }
    for (FieldDescriptor field : route.queryFields()) {
      parameters
          .addObject()
          .put("name", field.getJsonName())
          .put("in", "query")
          .put("description", comments.of(field))
          .set("schema", field(field));
    }
    if (!route.body().isEmpty()) {
      Descriptor body =
          route.body().equals("*")
              ? method.getInputType()
              : method.getInputType().findFieldByName(route.body()).getMessageType();
      content(operation.putObject("requestBody"), Json.MEDIA_TYPE, message(body));
    }
    ObjectNode responses = operation.putObject("responses");
    if (route.streamsBytes()) {
      content(
          responses
              .putObject("200")
              .put("description", "The bytes. A failure cuts the connection."),
          "text/plain",
          type("string"));
    } else if (method.getOutputType().equals(HttpBody.getDescriptor())) {
      content(responses.putObject("200").put("description", "The file."), "*/*", type("string"));
    } else if (method.isServerStreaming()) {
      content(
          responses
              .putObject("200")
              .put("description", "Server-sent events, each with this as its data."),
          "text/event-stream",
          message(method.getOutputType()));
    } else {
      content(
          responses.putObject("200").put("description", "Success."),
          Json.MEDIA_TYPE,
          message(method.getOutputType()));
    }
    content(
        responses.putObject("default").put("description", "An error."),
        Json.MEDIA_TYPE,
        reference("Error"));
  }

  private ObjectNode field(FieldDescriptor field) {
    if (field.isMapField()) {
      return type("object")
          .set("additionalProperties", value(field.getMessageType().findFieldByName("value")));
    }
    return field.isRepeated() ? type("array").set("items", value(field)) : value(field);
  }

  private ObjectNode value(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case STRING -> type("string");
      case INT -> type("integer").put("format", "int32");
      case LONG -> type("string").put("format", "int64");
      case FLOAT, DOUBLE -> type("number");
      case BOOLEAN -> type("boolean");
      case BYTE_STRING -> type("string").put("format", "byte");
      case ENUM -> enumeration(field.getEnumType());
      case MESSAGE -> message(field.getMessageType());
    };
  }

  private ObjectNode message(Descriptor type) {
    return switch (type.getFullName()) {
      case "google.protobuf.Timestamp" -> type("string").put("format", "date-time");
      case "google.protobuf.Duration" ->
          type("string").put("pattern", "^-?[0-9]+(\\.[0-9]+)?s$").put("example", "3600s");
      case "google.protobuf.FieldMask" -> type("string");
      default -> {
        if (!schemas.has(type.getName())) {
          ObjectNode properties =
              schemas
                  .putObject(type.getName())
                  .put("type", "object")
                  .put("description", comments.of(type))
                  .putObject("properties");
          type.getFields()
              .forEach(
                  field ->
                      properties.set(
                          field.getJsonName(),
                          field(field).put("description", comments.of(field))));
        }
        yield reference(type.getName());
      }
    };
  }

  private ObjectNode enumeration(EnumDescriptor type) {
    ObjectNode schema = schemas.putObject(type.getName()).put("type", "string");
    ArrayNode names = schema.putArray("enum");
    StringBuilder description = new StringBuilder(comments.of(type)).append('\n');
    for (EnumValueDescriptor value : type.getValues()) {
      names.add(value.getName());
      if (!comments.of(value).isEmpty()) {
        description
            .append("\n- `")
            .append(value.getName())
            .append("`: ")
            .append(comments.of(value));
      }
    }
    schema.put("description", description.toString());
    return reference(type.getName());
  }

  private static void content(ObjectNode holder, String mediaType, ObjectNode schema) {
    holder.putObject("content").putObject(mediaType).set("schema", schema);
  }

  private static ObjectNode type(String name) {
    return Json.MAPPER.createObjectNode().put("type", name);
  }

  private static ObjectNode reference(String name) {
    return Json.MAPPER.createObjectNode().put("$ref", "#/components/schemas/" + name);
  }
}
