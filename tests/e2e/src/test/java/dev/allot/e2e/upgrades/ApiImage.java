package dev.allot.e2e.upgrades;

import com.google.api.AnnotationsProto;
import com.google.api.HttpBodyProto;
import com.google.api.HttpRule;
import com.google.common.io.Resources;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.util.JsonFormat;
import dev.allot.platform.auth.BearerToken;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The compiled .proto files of one release, and a client that knows nothing but them. */
final class ApiImage {
  private final FileDescriptorSet files;
  private final Map<String, FileDescriptor> linked = new HashMap<>();
  private final Map<String, MethodDescriptor> methods = new TreeMap<>();

  ApiImage(byte[] bytes) throws IOException, DescriptorValidationException {
    ExtensionRegistry options = ExtensionRegistry.newInstance();
    options.add(AnnotationsProto.http);
    files = FileDescriptorSet.parseFrom(bytes, options);
    Stream.of(
            AnnotationsProto.getDescriptor(),
            HttpBodyProto.getDescriptor(),
            DescriptorProtos.getDescriptor(),
            DurationProto.getDescriptor(),
            EmptyProto.getDescriptor(),
            FieldMaskProto.getDescriptor(),
            TimestampProto.getDescriptor())
        .forEach(file -> linked.put(file.getName(), file));
    for (FileDescriptorProto file : files.getFileList()) {
      if (file.getPackage().equals("allot.v1")) {
        link(file.getName())
            .getServices()
            .forEach(
                service ->
                    service.getMethods().forEach(method -> methods.put(method.getName(), method)));
      }
    }
  }

  /** This build's, without comments. */
  static ApiImage present() throws IOException, DescriptorValidationException {
    FileDescriptorSet.Builder own = FileDescriptorSet.newBuilder();
    FileDescriptorSet.parseFrom(Resources.toByteArray(Resources.getResource("allot/api.binpb")))
        .getFileList()
        .stream()
        .filter(file -> file.getPackage().startsWith("allot."))
        .sorted(Comparator.comparing(FileDescriptorProto::getName))
        .forEach(file -> own.addFile(file.toBuilder().clearSourceCodeInfo()));
    return new ApiImage(own.build().toByteArray());
  }

  private FileDescriptor link(String name) throws DescriptorValidationException {
    if (!linked.containsKey(name)) {
      FileDescriptorProto file =
          files.getFileList().stream()
              .filter(one -> one.getName().equals(name))
              .findAny()
              .orElseThrow(
                  () ->
                      new IllegalStateException(
                          "Add " + name + " to the files that ApiImage knows."));
      List<FileDescriptor> imports = new ArrayList<>();
      for (String imported : file.getDependencyList()) {
        imports.add(link(imported));
      }
      linked.put(name, FileDescriptor.buildFrom(file, imports.toArray(FileDescriptor[]::new)));
    }
    return linked.get(name);
  }

  /** With all that the files import, which buf needs. */
  byte[] bytes() throws DescriptorValidationException {
    Set<FileDescriptor> ordered = new LinkedHashSet<>();
    for (FileDescriptorProto file : files.getFileList()) {
      addWithImports(link(file.getName()), ordered);
    }
    return FileDescriptorSet.newBuilder()
        .addAllFile(ordered.stream().map(FileDescriptor::toProto).toList())
        .build()
        .toByteArray();
  }

  private static void addWithImports(FileDescriptor file, Set<FileDescriptor> ordered) {
    file.getDependencies().forEach(imported -> addWithImports(imported, ordered));
    ordered.add(file);
  }

  /** Each REST route with its body and its RPC. */
  List<String> routes() {
    List<String> routes = new ArrayList<>();
    methods.forEach(
        (name, method) -> {
          if (method.getOptions().hasExtension(AnnotationsProto.http)) {
            HttpRule rule = method.getOptions().getExtension(AnnotationsProto.http);
            Stream.concat(
                    Stream.of(rule.toBuilder().clearAdditionalBindings().build()),
                    rule.getAdditionalBindingsList().stream())
                .forEach(
                    binding ->
                        routes.add(
                            name
                                + " "
                                + TextFormat.printer()
                                    .emittingSingleLine(true)
                                    .printToString(binding)
                                    .strip()));
          }
        });
    return routes;
  }

  /** Makes a call over gRPC that is written like "GetJob {'id': '1'}". */
  JsonNode call(Client client, String call) throws IOException {
    String[] words = call.split(" ", 2);
    MethodDescriptor method = methods.get(words[0]);
    DynamicMessage.Builder request = DynamicMessage.newBuilder(method.getInputType());
    JsonFormat.parser().merge(words[1].replace('\'', '"'), request);
    Message answer =
        ClientCalls.blockingUnaryCall(
            client.channel(),
            io.grpc.MethodDescriptor.newBuilder(
                    ProtoUtils.<Message>marshaller(
                        DynamicMessage.getDefaultInstance(method.getInputType())),
                    ProtoUtils.<Message>marshaller(
                        DynamicMessage.getDefaultInstance(method.getOutputType())))
                .setFullMethodName(method.getService().getFullName() + "/" + method.getName())
                .setType(MethodType.UNARY)
                .build(),
            CallOptions.DEFAULT
                .withCallCredentials(new BearerToken(client::token))
                .withDeadlineAfter(Waiting.PATIENCE),
            request.build());
    return JsonMapper.shared().readTree(JsonFormat.printer().print(answer));
  }
}
