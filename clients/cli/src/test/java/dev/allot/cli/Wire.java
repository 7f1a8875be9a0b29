package dev.allot.cli;

import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import dev.allot.api.v1.Job;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns a route's bodies between the binary form of the commands and the JSON that tests write. */
record Wire(HttpRule rule, MethodDescriptor method) {
  private static final List<Wire> ALL = routes();

  static Wire of(String verb, String path) {
    return ALL.stream()
        .filter(one -> one.rule.getPatternCase().name().equals(verb))
        .filter(
            one ->
                path.matches(
                    one.rule
                        .getField(
                            HttpRule.getDescriptor()
                                .findFieldByNumber(one.rule.getPatternCase().getNumber()))
                        .toString()
                        .replaceAll("\\{[^}]+}", "[^/:]+")))
        .findFirst()
        .orElseThrow();
  }

  String request(byte[] body) throws IOException {
    if (rule.getBody().isEmpty()) {
      return "";
    }
    Descriptor type =
        rule.getBody().equals("*")
            ? method.getInputType()
            : method.getInputType().findFieldByName(rule.getBody()).getMessageType();
    return JsonFormat.printer()
        .omittingInsignificantWhitespace()
        .print(DynamicMessage.parseFrom(type, body));
  }

  /** Empty if the text is not an answer of this route's. */
  Optional<byte[]> answer(String json) {
    DynamicMessage.Builder answer = DynamicMessage.newBuilder(method.getOutputType());
    try {
      JsonFormat.parser().ignoringUnknownFields().merge(json, answer);
    } catch (InvalidProtocolBufferException _) {
      return Optional.empty();
    }
    return method.isServerStreaming()
        ? Optional.empty()
        : Optional.of(answer.build().toByteArray());
  }

  private static List<Wire> routes() {
    try (InputStream in = Job.class.getResourceAsStream("/allot/api.binpb")) {
      List<Wire> routes = new ArrayList<>();
      for (FileDescriptorProto source : FileDescriptorSet.parseFrom(in).getFileList()) {
        if (source.getPackage().equals("allot.v1")) {
          FileDescriptor file =
              (FileDescriptor)
                  Class.forName("dev.allot.api.v1." + source.getOptions().getJavaOuterClassname())
                      .getMethod("getDescriptor")
                      .invoke(null);
          file.getServices()
              .forEach(
                  service ->
                      service
                          .getMethods()
                          .forEach(
                              method -> {
                                HttpRule rule =
                                    method.getOptions().getExtension(AnnotationsProto.http);
                                Stream.concat(
                                        Stream.of(rule), rule.getAdditionalBindingsList().stream())
                                    .forEach(one -> routes.add(new Wire(one, method)));
                              }));
        }
      }
      return routes;
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
