package dev.allot.e2e.kubernetes;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.allot.cli.documents.Kind;
import dev.allot.controller.Resources;
import dev.allot.gateway.ProtoComments;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** The custom resource definitions, as they follow from the API's messages and their comments. */
final class Definitions {
  private static final Map<Kind, List<String>> REQUIRED =
      Map.of(
          Kind.PARTITION,
          List.of("nodes"),
          Kind.RESERVATION,
          List.of("nodes", "duration"),
          Kind.AWARD,
          List.of("account", "startDate"),
          Kind.USER,
          List.of("uid"));
  private static final Map<Kind, String> COLUMNS =
      Map.of(
          Kind.PARTITION, "Nodes=nodes Default=isDefault Image=containers.image Max-Time=maxTime",
          Kind.QOS, "Default=isDefault Priority=rank.priority Max-Time=maxTime",
          Kind.RESERVATION, "Nodes=nodes Start=startTime Duration=duration",
          Kind.ACCOUNT, "Parent=parent Shares=terms.shares",
          Kind.AWARD,
              "Account=account Start=startDate End=endDate Core-Years=coreYears RGU-Years=rguYears",
          Kind.USER, "Uid=uid Gid=gid");

  private final ProtoComments protoComments;

  Definitions() throws IOException {
    try (InputStream in = ProtoComments.class.getResourceAsStream("/allot/api.binpb")) {
      protoComments = new ProtoComments(FileDescriptorSet.parseFrom(in).getFileList());
    }
  }

  String of(Kind kind) {
    Map<String, Object> spec = object(kind.fields());
    Map<String, Object> fields = properties(spec);
    fields.put(
        "name",
        map("type", "string", "description", "Its name in Allot, if that is not the resource's."));
    if (kind == Kind.ACCOUNT) {
      fields.put(
          "members",
          map(
              "type",
              "array",
              "description",
              "Each is a user's name, or has user, isDefault and terms. When absent, members are managed elsewhere.",
              "items",
              map("x-kubernetes-preserve-unknown-fields", true)));
    }
    Optional.ofNullable(REQUIRED.get(kind))
        .ifPresent(names -> spec.put("required", new ArrayList<>(names)));
    spec.put(
        "x-kubernetes-validations",
        List.of(
            map(
                "rule",
                "has(self.name) == has(oldSelf.name) && (!has(self.name) || self.name == oldSelf.name)",
                "message",
                "the name cannot change")));
    List<Object> columns = new ArrayList<>();
    for (String column : COLUMNS.get(kind).split(" ", -1)) {
      String[] parts = column.split("=", -1);
      columns.add(map("name", parts[0], "type", "string", "jsonPath", ".spec." + parts[1]));
    }
    columns.add(map("name", "Ready", "type", "string", "jsonPath", ".status.conditions[0].status"));
    columns.add(
        map("name", "Message", "type", "string", "jsonPath", ".status.conditions[0].message"));
    Map<String, Object> condition = map();
    Stream.of("type", "status", "reason", "message", "lastTransitionTime")
        .forEach(name -> condition.put(name, map("type", "string")));
    condition.put("observedGeneration", map("type", "integer"));
    Map<String, Object> status =
        map(
            "type",
            "object",
            "properties",
            map(
                "observedGeneration",
                map("type", "integer"),
                "conditions",
                map("type", "array", "items", map("type", "object", "properties", condition))));
    Map<String, Object> schema =
        map(
            "type",
            "object",
            "description",
            protoComments.of(kind.fields().getFirst().getContainingType()),
            "properties",
            map("spec", spec, "status", status));
    if (REQUIRED.containsKey(kind)) {
      schema.put("required", List.of("spec"));
    }
    DumperOptions options = new DumperOptions();
    options.setWidth(100);
    return "# Generated from the API's messages by DefinitionsTest.\n"
        + new Yaml(options)
            .dump(
                map(
                    "apiVersion",
                    "apiextensions.k8s.io/v1",
                    "kind",
                    "CustomResourceDefinition",
                    "metadata",
                    map("name", Resources.plural(kind) + ".allot.dev"),
                    "spec",
                    map(
                        "group",
                        "allot.dev",
                        "scope",
                        "Namespaced",
                        "names",
                        map(
                            "kind",
                            kind.word(),
                            "plural",
                            Resources.plural(kind),
                            "singular",
                            kind.word().toLowerCase(Locale.ROOT),
                            "categories",
                            List.of("allot")),
                        "versions",
                        List.of(
                            map(
                                "name",
                                "v1",
                                "served",
                                true,
                                "storage",
                                true,
                                "subresources",
                                map("status", map()),
                                "additionalPrinterColumns",
                                columns,
                                "schema",
                                map("openAPIV3Schema", schema))))));
  }

  private Map<String, Object> object(List<FieldDescriptor> fields) {
    Map<String, Object> properties = map();
    for (FieldDescriptor field : fields) {
      Map<String, Object> schema =
          field.isMapField()
              ? map(
                  "type",
                  "object",
                  "additionalProperties",
                  value(field.getMessageType().getFields().getLast()))
              : field.isRepeated() ? map("type", "array", "items", value(field)) : value(field);
      if (!protoComments.of(field).isEmpty()) {
        schema.put("description", protoComments.of(field));
      }
      properties.put(field.getJsonName(), schema);
    }
    return map("type", "object", "properties", properties);
  }

  private Map<String, Object> value(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case INT, LONG ->
          field.getName().matches(".*(_mib|bytes).*")
              ? map("x-kubernetes-int-or-string", true)
              : map("type", "integer", "minimum", 0);
      case DOUBLE, FLOAT -> map("type", "number", "minimum", 0);
      case BOOLEAN -> map("type", "boolean");
      case STRING, BYTE_STRING ->
          field.getName().endsWith("_date")
              ? map("type", "string", "format", "date")
              : map("type", "string");
      case ENUM ->
          map(
              "type",
              "string",
              "enum",
              field.getEnumType().getValues().stream()
                  .skip(1)
                  .map(EnumValueDescriptor::getName)
                  .flatMap(
                      name ->
                          Stream.of(
                              name.substring(name.indexOf('_') + 1).toLowerCase(Locale.ROOT), name))
                  .toList());
      case MESSAGE ->
          switch (field.getMessageType().getFullName()) {
            case "google.protobuf.Duration" -> map("x-kubernetes-int-or-string", true);
            case "google.protobuf.Timestamp" -> map("type", "string", "format", "date-time");
            default -> object(field.getMessageType().getFields());
          };
    };
  }

  @SuppressWarnings("unchecked") // object() put it there.
  private static Map<String, Object> properties(Map<String, Object> schema) {
    return (Map<String, Object>) schema.get("properties");
  }

  private static Map<String, Object> map(Object... pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      map.put((String) pairs[i], pairs[i + 1]);
    }
    return map;
  }
}
