package dev.allot.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import dev.allot.api.v1.ListPartitionsResponse;
import dev.allot.api.v1.ListReservationsResponse;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.Scheduler;
import dev.allot.slurm.SyntaxException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls one cluster as one caller, and tries again during an outage. Any number of threads may
 * share a client. A server that acts for many callers makes one client, and calls {@link
 * #withToken} for each of them.
 *
 * <p>Jobs, nodes and accounts have calls of their own. The other resources are all read and changed
 * alike, by the methods here that take a path. A {@code prototype} is any message of the answer's
 * type.
 *
 * <p>A call that fails throws {@link ClientException}. One that is given a name that cannot be part
 * of a path throws {@link SyntaxException}.
 */
public final class AllotClient {
  private static final int PAGE_SIZE = 5000;

  final HttpTransport http;
  private final @Nullable Duration retryLimit;
  private final Consumer<String> notes;

  /** The address is that of a scheduler or, separated by commas, those of its replicas. */
  public AllotClient(String address, String token, Trust trust) {
    this(new HttpTransport(Credentials.of(address, token), trust), null, _ -> {});
  }

  private AllotClient(HttpTransport http, @Nullable Duration retryLimit, Consumer<String> notes) {
    this.http = http;
    this.retryLimit = retryLimit;
    this.notes = notes;
  }

  /** A client that is set up by ALLOT_URL, ALLOT_TOKEN and the other ALLOT_ variables. */
  public static AllotClient fromEnvironment(Map<String, String> variables) {
    HttpTransport http =
        new HttpTransport(
            Credentials.fromEnvironment(variables),
            Trust.file(variables.getOrDefault("ALLOT_CA_FILE", "")));
    String seconds = variables.getOrDefault("ALLOT_RETRY_SECONDS", "").strip();
    if (!seconds.matches("\\d{0,9}")) {
      throw new ClientException(
          "ALLOT_RETRY_SECONDS is "
              + SyntaxException.quote(seconds)
              + "; set it to a whole number of seconds, or unset it");
    }
    return new AllotClient(
        http, seconds.isEmpty() ? null : Duration.ofSeconds(Long.parseLong(seconds)), _ -> {});
  }

  /** A client for another caller. It shares this one's connections, and its choice of replica. */
  public AllotClient withToken(String token) {
    return new AllotClient(http.withToken(token), retryLimit, notes);
  }

  /**
   * A client that tries every kind of call for this long during an outage. With zero it tries once.
   */
  public AllotClient withRetryLimit(Duration limit) {
    return new AllotClient(http, limit, notes);
  }

  /**
   * A client that passes a sentence to the listener when an outage lasts longer than a failover.
   */
  public AllotClient withOutageListener(Consumer<String> listener) {
    return new AllotClient(http, retryLimit, listener);
  }

  public JobsClient jobs() {
    return new JobsClient(this);
  }

  public NodesClient nodes() {
    return new NodesClient(this);
  }

  public AccountsClient accounts() {
    return new AccountsClient(this);
  }

  public ListPartitionsResponse partitions() {
    return get("/v1/partitions", ListPartitionsResponse.getDefaultInstance());
  }

  public List<Reservation> reservations() {
    return get("/v1/reservations", ListReservationsResponse.getDefaultInstance())
        .getReservationsList();
  }

  public Scheduler scheduler() {
    return get("/v1/scheduler", Scheduler.getDefaultInstance());
  }

  /** The name of the host that the next call goes to. */
  public String host() {
    return URI.create(http.pass().getUrl()).getHost();
  }

  /** The path of one member of a collection. */
  public static String path(String collection, String name) {
    return collection + "/" + HttpTransport.segment(name);
  }

  public <T extends Message> T get(String path, T prototype) {
    return call(RetryRule.BRIEF, "GET", path, null, prototype);
  }

  /** The request's fields are sent as the query. */
  public <T extends Message> T get(String path, Message request, T prototype) {
    return get(path + HttpTransport.query(request), prototype);
  }

  /** Gets every page of a list, and joins them into one answer. */
  public <T extends Message> T all(String path, Message request, T prototype) {
    return first(Integer.MAX_VALUE, path, request, prototype);
  }

  /** Gets the first items of a list. The items must be the first field of the answer. */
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

  /** Gets an answer that is a file of text. */
  public String text(String path, Message request) {
    return retrying(
        RetryRule.BRIEF,
        () ->
            http.stream(
                path + HttpTransport.query(request),
                false,
                body -> new String(body.readAllBytes(), UTF_8)));
  }

  /** A call that is not repeatable is not sent again once it may have arrived. */
  public <T extends Message> T post(String path, Message request, T prototype, boolean repeatable) {
    return call(
        repeatable ? RetryRule.BRIEF : RetryRule.AT_MOST_ONCE, "POST", path, request, prototype);
  }

  public <T extends Message> T create(String collection, T setting) {
    return call(RetryRule.AT_MOST_ONCE, "POST", collection, setting, setting);
  }

  public <T extends Message> T put(String path, T setting) {
    return call(RetryRule.BRIEF, "PUT", path, setting, setting);
  }

  public <T extends Message> T put(String path, Message request, T prototype) {
    return call(RetryRule.BRIEF, "PUT", path, request, prototype);
  }

  public <T extends Message> T update(String path, T setting, List<String> fields) {
    String mask = FieldMaskUtil.toJsonString(FieldMask.newBuilder().addAllPaths(fields).build());
    String target = path + "?updateMask=" + HttpTransport.escape(mask);
    return call(RetryRule.BRIEF, "PATCH", target, setting, setting);
  }

  /** The request's fields are sent as the query. */
  public void delete(String path, Message request) {
    delete(path + HttpTransport.query(request));
  }

  public void delete(String path) {
    call(RetryRule.AT_MOST_ONCE, "DELETE", path, null, Empty.getDefaultInstance());
  }

  <T extends Message> T call(
      RetryRule rule, String verb, String target, @Nullable Message request, T prototype) {
    return retrying(rule, () -> http.call(verb, target, request, prototype));
  }

  <T> T retrying(RetryRule rule, Supplier<T> call) {
    long start = System.nanoTime();
    try {
      return call.get();
    } catch (ApiException first) {
      if (!first.isOutage()) {
        throw first;
      }
      return new CallRetrier(
              rule, retryLimit == null ? rule.limit : retryLimit, notes, first, start)
          .retry(call);
    }
  }
}
