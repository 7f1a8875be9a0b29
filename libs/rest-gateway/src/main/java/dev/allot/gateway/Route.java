package dev.allot.gateway;

import com.google.api.HttpBody;
import com.google.api.HttpRule;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.protobuf.ProtoUtils;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One HTTP method and path, and the gRPC method that it stands for.
 *
 * @param variables the request's fields in the path, such as "job.id", in the order of the
 *     pattern's groups
 * @param body the field that the body fills, "*" for the whole request, or empty for none
 */
record Route(
    String verb,
    String template,
    Pattern pattern,
    List<String> variables,
    String body,
    MethodDescriptor method,
    Message request,
    io.grpc.MethodDescriptor<Message, Message> call) {
  private static final Pattern VARIABLE = Pattern.compile("\\{([a-z_.]+)}");

  static Route of(MethodDescriptor method, HttpRule rule, Message request, Message response) {
    String template =
        rule.getField(
                rule.getDescriptorForType().findFieldByNumber(rule.getPatternCase().getNumber()))
            .toString();
    String expression = VARIABLE.matcher(template).replaceAll("([^/:]+)");
    if (!template.startsWith("/v1/")
        || expression.contains("{")
        || expression.contains("*")
        || method.isClientStreaming()
        || !rule.getResponseBody().isEmpty()) {
      throw new IllegalStateException(
          method.getFullName() + " has an HTTP rule of a kind that is not served: " + rule);
    }
    return new Route(
        rule.getPatternCase().name(),
        template,
        Pattern.compile(expression),
        VARIABLE.matcher(template).results().map(match -> match.group(1)).toList(),
        rule.getBody(),
        method,
        request,
        io.grpc.MethodDescriptor.newBuilder(
                ProtoUtils.marshaller(request), ProtoUtils.marshaller(response))
            .setFullMethodName(
                io.grpc.MethodDescriptor.generateFullMethodName(
                    method.getService().getFullName(), method.getName()))
            .setType(method.isServerStreaming() ? MethodType.SERVER_STREAMING : MethodType.UNARY)
            .build());
  }

  boolean matches(String path) {
    return variables.isEmpty()
        ? template.equals(path)
        : path.regionMatches(0, template, 0, template.indexOf('{'))
            && pattern.matcher(path).matches();
  }

  /** Whether the answer is a stream of raw bytes. */
  boolean streamsBytes() {
    return method.isServerStreaming() && method.getOutputType().equals(HttpBody.getDescriptor());
  }

  /** The fields that the query may set: those that the path and the body leave. */
  List<FieldDescriptor> queryFields() {
    return method.getInputType().getFields().stream()
        .filter(
            field ->
                !body.equals("*")
                    && !body.equals(field.getName())
                    && !variables.contains(field.getName()))
        .toList();
  }
}
