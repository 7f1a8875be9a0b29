package dev.allot.gateway;

import static java.util.Objects.requireNonNull;

import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The public API as its .proto files describe it: every route, and the sources with their comments.
 */
record ApiCatalog(List<Route> routes, List<FileDescriptorProto> sources) {
  private static final String PUBLIC_PACKAGE = "allot.v1";

  static ApiCatalog load() {
    try (InputStream in =
        requireNonNull(ApiCatalog.class.getResourceAsStream("/allot/api.binpb"))) {
      List<FileDescriptorProto> sources =
          FileDescriptorSet.parseFrom(in).getFileList().stream()
              .filter(file -> file.getPackage().equals(PUBLIC_PACKAGE))
              .sorted(Comparator.comparing(FileDescriptorProto::getName))
              .toList();
      List<Route> routes = new ArrayList<>();
      for (FileDescriptorProto source : sources) {
        FileDescriptor file =
            (FileDescriptor)
                generated(
                    source.getOptions().getJavaPackage(),
                    source.getOptions().getJavaOuterClassname(),
                    "getDescriptor");
        file.getServices()
            .forEach(service -> service.getMethods().forEach(method -> addRoutes(method, routes)));
      }
      return new ApiCatalog(List.copyOf(routes), sources);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void addRoutes(MethodDescriptor method, List<Route> routes) {
    if (method.getOptions().hasExtension(AnnotationsProto.http)) {
      HttpRule rule = method.getOptions().getExtension(AnnotationsProto.http);
      Stream.concat(Stream.of(rule), rule.getAdditionalBindingsList().stream())
          .forEach(
              binding ->
                  routes.add(
                      Route.of(
                          method,
                          binding,
                          prototype(method.getInputType()),
                          prototype(method.getOutputType()))));
    }
  }

  /** Generated messages, unlike dynamic ones, cross an in-process channel without being copied. */
  private static Message prototype(GenericDescriptor type) {
    return (Message)
        generated(
            type.getFile().getOptions().getJavaPackage(), type.getName(), "getDefaultInstance");
  }

  private static Object generated(String javaPackage, String className, String method) {
    try {
      return Class.forName(javaPackage + "." + className).getMethod(method).invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no generated class " + className + " in " + javaPackage, e);
    }
  }
}
