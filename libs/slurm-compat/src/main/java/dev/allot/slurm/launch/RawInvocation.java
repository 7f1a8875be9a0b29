package dev.allot.slurm.launch;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.Invocation;
import dev.allot.api.v1.SubmitJobRequest;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Stores a script's arguments and variables in messages, even those that are not UTF-8. */
public final class RawInvocation {
  private RawInvocation() {}

  public static void putArguments(SubmitJobRequest.Builder request, List<String> arguments) {
    if (arguments.stream().allMatch(RawText::isText)) {
      request.addAllArgs(arguments);
    } else {
      arguments.forEach(word -> request.addRawArgs(ByteString.copyFrom(RawText.encode(word))));
    }
  }

  public static void putVariables(SubmitJobRequest.Builder request, Map<String, String> variables) {
    variables.forEach(
        (name, value) -> {
          if (RawText.isText(name) && RawText.isText(value)) {
            request.putEnvironment(name, value);
          } else {
            request.addRawEnvironment(ByteString.copyFrom(RawText.encode(name + "=" + value)));
          }
        });
  }

  public static List<String> arguments(Invocation invocation) {
    return invocation.getRawArgsCount() == 0
        ? invocation.getArgsList()
        : invocation.getRawArgsList().stream()
            .map(word -> RawText.decode(word.toByteArray()))
            .toList();
  }

  /** A new map, which the caller may change. */
  public static SortedMap<String, String> variables(Invocation invocation) {
    SortedMap<String, String> variables = new TreeMap<>(invocation.getEnvironmentMap());
    for (ByteString entry : invocation.getRawEnvironmentList()) {
      String[] parts = RawText.decode(entry.toByteArray()).split("=", 2);
      variables.put(parts[0], parts[1]);
    }
    return variables;
  }
}
