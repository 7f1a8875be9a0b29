package dev.allot.definitions;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.allot.client.apply.SettingKind;
import dev.allot.controller.CustomResources;
import dev.allot.gateway.ProtoComments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * Writes the chart's custom resource definitions, which follow from the API's messages and their
 * comments.
 */
public final class Definitions {
  private static final String STATUS =
      """
    type: object
    properties:
      observedGeneration: {type: integer}
      conditions:
        type: array
        items:
          type: object
          properties:
            type: {type: string}
            status: {type: string}
            reason: {type: string}
            message: {type: string}
            lastTransitionTime: {type: string}
            observedGeneration: {type: integer}
    """;

  private static final Map<SettingKind, List<String>> REQUIRED =
      Map.of(
          SettingKind.PARTITION,
          List.of("nodes"),
          SettingKind.RESERVATION,
          List.of("nodes", "duration"),
          SettingKind.AWARD,
          List.of("account", "startDate"),
          SettingKind.USER,
          List.of("uid"));
  private static final Map<SettingKind, String> COLUMNS =
      Map.of(
          SettingKind.PARTITION,
              "Nodes=nodes Default=isDefault Image=containers.image Max-Time=maxTime",
          SettingKind.QOS, "Default=isDefault Priority=rank.priority Max-Time=maxTime",
          SettingKind.RESERVATION, "Nodes=nodes Start=startTime Duration=duration",
          SettingKind.ACCOUNT, "Parent=parent Shares=terms.shares",
          SettingKind.AWARD,
              "Account=account Start=startDate End=endDate Core-Years=coreYears RGU-Years=rguYears",
          SettingKind.USER, "Uid=uid Gid=gid");

  private final ProtoComments protoComments;

  private Definitions() throws IOException {
    try (InputStream in =
        requireNonNull(ProtoComments.class.getResourceAsStream("/allot/api.binpb"))) {
      protoComments = new ProtoComments(FileDescriptorSet.parseFrom(in).getFileList());
    }
  }

  /**
   * The one argument is the folder. Files that are already right are left untouched, and others are
   * deleted.
   */
  public static void main(String[] args) throws IOException {
    Definitions definitions = new Definitions();
    Path folder = Path.of(args[0]);
    Set<Path> stale;
    try (Stream<Path> files = Files.list(folder)) {
      stale = new HashSet<>(files.toList());
    }
    for (SettingKind kind : CustomResources.KINDS) {
      Path file = folder.resolve(CustomResources.plural(kind) + ".yaml");
      String text = definitions.of(kind);
      if (!stale.remove(file) || !Files.readString(file).equals(text)) {
        Files.writeString(file, text);
      }
    }
    for (Path file : stale) {
      Files.delete(file);
    }
  }

  private String of(SettingKind kind) {
    Map<String, Object> spec = object(kind.fields());
    Map<String, Object> fields = child(spec, "properties");
    fields.put(
        "name",
        map("type", "string", "description", "Its name in Allot, if that is not the resource's."));
    if (kind == SettingKind.ACCOUNT) {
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
    for (String column : requireNonNull(COLUMNS.get(kind)).split(" ", -1)) {
      String[] parts = column.split("=", -1);
      columns.add(map("name", parts[0], "type", "string", "jsonPath", ".spec." + parts[1]));
    }
    columns.add(map("name", "Ready", "type", "string", "jsonPath", ".status.conditions[0].status"));
    columns.add(
        map("name", "Message", "type", "string", "jsonPath", ".status.conditions[0].message"));

    DumperOptions options = new DumperOptions();
    options.setWidth(100);
    Yaml yaml = new Yaml(options);
    Map<String, Object> schema =
        map(
            "type",
            "object",
            "description",
            protoComments.of(kind.fields().getFirst().getContainingType()),
            "properties",
            map("spec", spec, "status", yaml.load(STATUS)));
    if (REQUIRED.containsKey(kind)) {
      schema.put("required", List.of("spec"));
    }
    Map<String, Object> version =
        yaml.load("{name: v1, served: true, storage: true, subresources: {status: {}}}");
    version.putAll(
        map("additionalPrinterColumns", columns, "schema", map("openAPIV3Schema", schema)));
    Map<String, Object> definition =
        yaml.load(
            """
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: %1$s.allot.dev}
    spec:
      group: allot.dev
      scope: Namespaced
      names: {kind: %2$s, plural: %1$s, singular: %3$s, categories: [allot]}
    """
                .formatted(
                    CustomResources.plural(kind),
                    kind.word(),
                    kind.word().toLowerCase(Locale.ROOT)));
    child(definition, "spec").put("versions", List.of(version));
    return "# The build generates this file from the API's messages.\n" + yaml.dump(definition);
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

  @SuppressWarnings("unchecked") // Every map here has names for keys.
  private static Map<String, Object> child(Map<String, Object> parent, String name) {
    return (Map<String, Object>) requireNonNull(parent.get(name));
  }

  private static Map<String, Object> map(Object... pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      map.put((String) pairs[i], pairs[i + 1]);
    }
    return map;
  }
}
