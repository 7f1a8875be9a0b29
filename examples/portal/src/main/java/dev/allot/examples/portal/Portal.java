package dev.allot.examples.portal;

import com.google.api.HttpBody;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.WatchJobsRequest;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Submits a script, watches it to its end and fetches its output, and goes on across a restart of
 * the scheduler. Each of the three calls is safe to repeat: by request id, cursor and offset.
 */
public final class Portal {
  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final int MOST_TRIES = 240;

  private final JobServiceGrpc.JobServiceBlockingStub jobs;

  public Portal(Channel channel, String token) {
    Metadata headers = new Metadata();
    headers.put(
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
    jobs =
        JobServiceGrpc.newBlockingStub(channel)
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    String address = System.getenv("ALLOT_GRPC");
    String token = System.getenv("ALLOT_TOKEN");
    if (args.length != 1 || address == null || token == null) {
      System.err.println("Give the path of a script, with ALLOT_GRPC and ALLOT_TOKEN set.");
      System.exit(2);
    }
    String authority = System.getenv("ALLOT_CA_FILE");
    ChannelCredentials trust =
        authority == null
            ? InsecureChannelCredentials.create()
            : TlsChannelCredentials.newBuilder().trustManager(Path.of(authority).toFile()).build();
    ManagedChannel channel = Grpc.newChannelBuilder(address, trust).build();
    try {
      Portal portal = new Portal(channel, token);
      Job job =
          portal.submit(
              SubmitJobRequest.newBuilder()
                  .setScript(Files.readString(Path.of(args[0])))
                  .setWorkDir(Path.of("").toAbsolutePath().toString())
                  .setRequestId(UUID.randomUUID().toString())
                  .build());
      portal.watch(
          job.getId(), "", event -> System.out.println(job.getId() + " " + event.getState()));
      System.out.write(portal.output(job.getId()));
    } finally {
      channel.shutdownNow();
    }
  }

  /** Store the request's id before the call, and even a crash of the portal gives one job. */
  public Job submit(SubmitJobRequest request) throws InterruptedException {
    return repeatWhileUnavailable(
        () -> jobs.withDeadlineAfter(Duration.ofMinutes(1)).submitJob(request));
  }

  /**
   * Hands over each of the job's changes once, and returns when it has ended.
   *
   * @param cursor that of the last event that the portal has stored, or empty
   */
  public void watch(String jobId, String cursor, Consumer<JobEvent> listener)
      throws InterruptedException {
    WatchJobsRequest.Builder request =
        WatchJobsRequest.newBuilder().addJobIds(jobId).setCursor(cursor);
    repeatWhileUnavailable(
        () -> {
          Iterator<JobEvent> events = jobs.watchJobs(request.build());
          while (events.hasNext()) {
            JobEvent event = events.next();
            listener.accept(event);
            request.setCursor(event.getCursor());
          }
          return request;
        });
  }

  public byte[] output(String jobId) throws InterruptedException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    return repeatWhileUnavailable(
        () -> {
          Iterator<HttpBody> parts =
              jobs.readJobOutput(
                  ReadJobOutputRequest.newBuilder().setId(jobId).setOffset(bytes.size()).build());
          parts.forEachRemaining(part -> bytes.writeBytes(part.getData().toByteArray()));
          return bytes.toByteArray();
        });
  }

  private static <T> T repeatWhileUnavailable(Supplier<T> call) throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        return call.get();
      } catch (StatusRuntimeException failure) {
        if (failure.getStatus().getCode() != Status.Code.UNAVAILABLE || tries == MOST_TRIES) {
          throw failure;
        }
        Thread.sleep(PAUSE);
      }
    }
  }
}
