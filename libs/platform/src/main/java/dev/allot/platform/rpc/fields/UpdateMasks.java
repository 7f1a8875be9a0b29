package dev.allot.platform.rpc.fields;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import dev.allot.platform.errors.ApiErrors;
import java.util.List;
import java.util.stream.Stream;

/** Reads the {@code update_mask} of an update request. Paths are spelled as in the .proto file. */
public final class UpdateMasks {
  private static final FieldMaskUtil.MergeOptions REPLACE =
      new FieldMaskUtil.MergeOptions()
          .setReplaceMessageFields(true)
          .setReplaceRepeatedFields(true)
          .setReplacePrimitiveFields(true);

  private UpdateMasks() {}

  /**
   * The paths to change: the mask's or, if it is empty, those that are set in the resource.
   *
   * @param key the field that names the resource
   * @param changeable the top-level fields that may be changed; any other is refused
   */
  public static List<String> paths(
      FieldMask mask, Message resource, String key, List<String> changeable) {
    List<String> paths =
        mask.getPathsCount() > 0
            ? mask.getPathsList()
            : setPaths(resource).filter(path -> !path.equals(key)).toList();
    String choices = "Change any of: " + String.join(", ", changeable) + ".";
    if (paths.isEmpty()) {
      throw ApiErrors.invalid("updateMask", "the request changes nothing. " + choices);
    }
    for (String path : paths) {
      String top = path.replaceFirst("\\..*", "");
      if (!changeable.contains(top) || !(path.equals(top) || isPart(resource, top, path))) {
        throw ApiErrors.invalid(
            "updateMask", ApiErrors.quote(path) + " cannot be changed. " + choices);
      }
    }
    return paths;
  }

  /** Copies the paths from the source to the target, and clears those that the source lacks. */
  public static <B extends Message.Builder> B merge(List<String> paths, Message source, B target) {
    FieldMaskUtil.merge(FieldMaskUtil.fromStringList(paths), source, target, REPLACE);
    return target;
  }

  /** Only our own messages have parts. A duration is changed as a whole. */
  private static boolean isPart(Message resource, String top, String path) {
    Descriptor type = resource.getDescriptorForType();
    return !path.endsWith(".")
        && FieldMaskUtil.isValid(type, path)
        && isOurs(type.findFieldByName(top).getMessageType());
  }

  private static boolean isOurs(Descriptor type) {
    return type.getFullName().startsWith("allot.");
  }

  /** Looks one level into our own messages, so that one part can be set and the others stay. */
  private static Stream<String> setPaths(Message resource) {
    return resource.getAllFields().entrySet().stream()
        .flatMap(
            field ->
                field.getValue() instanceof Message inner && isOurs(inner.getDescriptorForType())
                    ? inner.getAllFields().keySet().stream()
                        .map(part -> field.getKey().getName() + "." + part.getName())
                    : Stream.of(field.getKey().getName()));
  }
}
