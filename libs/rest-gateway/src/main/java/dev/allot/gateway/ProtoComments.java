package dev.allot.gateway;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.SourceCodeInfo;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The comments of the .proto files, by the full name of what each describes. */
public final class ProtoComments {
  private final Map<String, String> byName = new HashMap<>();

  public ProtoComments(List<FileDescriptorProto> sources) {
    for (FileDescriptorProto source : sources) {
      for (SourceCodeInfo.Location location : source.getSourceCodeInfo().getLocationList()) {
        if (location.hasLeadingComments()) {
          name(source, location.getPathList())
              .ifPresent(
                  name ->
                      byName.put(
                          name, location.getLeadingComments().strip().replaceAll("\\s+", " ")));
        }
      }
    }
  }

  public String of(GenericDescriptor element) {
    return byName.getOrDefault(element.getFullName(), "");
  }

  /** A path is pairs of a field number and an index, which lead from the file to an element. */
  private static Optional<String> name(FileDescriptorProto source, List<Integer> path) {
    if (path.size() % 2 != 0) {
      return Optional.empty();
    }
    StringBuilder name = new StringBuilder(source.getPackage());
    Message element = source;
    for (int i = 0; i < path.size(); i += 2) {
      FieldDescriptor list = element.getDescriptorForType().findFieldByNumber(path.get(i));
      if (!list.isRepeated()
          || !(element.getRepeatedField(list, path.get(i + 1)) instanceof Message child)) {
        return Optional.empty();
      }
      element = child;
      name.append('.').append(child.getField(child.getDescriptorForType().findFieldByName("name")));
    }
    return Optional.of(name.toString());
  }
}
