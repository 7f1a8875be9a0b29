package dev.allot.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import dev.allot.cli.shell.Shell;
import java.util.List;

/**
 * The calls about what a site sets: one shape serves partitions, QOS, reservations and the rest.
 */
public final class Settings {
  private static final int PAGE_SIZE = 5000;

  private final Shell shell;
  private final Http http;

  public Settings(Shell shell) {
    this.shell = shell;
    http = new Http(shell.environment());
  }

  /** The address of one member of a collection. */
  public static String path(String collection, String name) {
    return collection + "/" + Http.step(name);
  }

  public <T extends Message> T get(String path, T prototype) {
    return RetryPolicy.BRIEF.call(shell, () -> http.call("GET", path, null, prototype));
  }

  /** With the request's fields as the query. */
  public <T extends Message> T get(String path, Message request, T prototype) {
    return get(path + Http.query(request), prototype);
  }

  /** Every page of a list, as one. */
  public <T extends Message> T all(String path, Message request, T prototype) {
    return first(Integer.MAX_VALUE, path, request, prototype);
  }

  /** The first items of a list, which are its answer's first field. */
  @SuppressWarnings("unchecked") // A message's builder builds the message's own type.
  public <T extends Message> T first(int most, String path, Message request, T prototype) {
    FieldDescriptor size = request.getDescriptorForType().findFieldByName("page_size");
    FieldDescriptor token = request.getDescriptorForType().findFieldByName("page_token");
    FieldDescriptor next = prototype.getDescriptorForType().findFieldByName("next_page_token");
    FieldDescriptor items = prototype.getDescriptorForType().getFields().getFirst();
    Message.Builder pages = prototype.newBuilderForType();
    do {
      int wanted = Math.min(PAGE_SIZE, most - pages.getRepeatedFieldCount(items));
      Message asked =
          request.toBuilder().setField(size, wanted).setField(token, pages.getField(next)).build();
      pages.clearField(next).mergeFrom(get(path, asked, prototype));
    } while (!pages.getField(next).equals("") && pages.getRepeatedFieldCount(items) < most);
    return (T) pages.build();
  }

  /** An answer that is a file. */
  public String text(String path, Message request) {
    return RetryPolicy.BRIEF.call(
        shell,
        () ->
            http.stream(
                path + Http.query(request), false, body -> new String(body.readAllBytes(), UTF_8)));
  }

  /** A call that is not repeatable is never sent twice. */
  public <T extends Message> T post(String path, Message request, T prototype, boolean repeatable) {
    return (repeatable ? RetryPolicy.BRIEF : RetryPolicy.AT_MOST_ONCE)
        .call(shell, () -> http.call("POST", path, request, prototype));
  }

  public <T extends Message> T create(String collection, T setting) {
    return RetryPolicy.AT_MOST_ONCE.call(
        shell, () -> http.call("POST", collection, setting, setting));
  }

  public <T extends Message> T put(String path, T setting) {
    return RetryPolicy.BRIEF.call(shell, () -> http.call("PUT", path, setting, setting));
  }

  public <T extends Message> T update(String path, T setting, List<String> fields) {
    String mask = FieldMaskUtil.toJsonString(FieldMask.newBuilder().addAllPaths(fields).build());
    String target = path + "?updateMask=" + Http.escape(mask);
    return RetryPolicy.BRIEF.call(shell, () -> http.call("PATCH", target, setting, setting));
  }

  /** With the request's fields as the query. */
  public void delete(String path, Message request) {
    delete(path + Http.query(request));
  }

  public void delete(String path) {
    RetryPolicy.AT_MOST_ONCE.call(
        shell, () -> http.call("DELETE", path, null, Empty.getDefaultInstance()));
  }
}
