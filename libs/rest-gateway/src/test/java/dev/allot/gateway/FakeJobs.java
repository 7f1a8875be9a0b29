package dev.allot.gateway;

import com.google.api.HttpBody;
import com.google.protobuf.Message;
import dev.allot.api.v1.CancelJobRequest;
import dev.allot.api.v1.GetJobRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobEvent;
import dev.allot.api.v1.JobServiceGrpc;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.api.v1.ReadJobOutputRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.UpdateJobRequest;
import dev.allot.api.v1.WatchJobsRequest;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Records requests and hands its streams to the test. A call to job "refused" fails at once. */
final class FakeJobs extends JobServiceGrpc.JobServiceImplBase implements ServerInterceptor {
  final BlockingQueue<Message> requests = new LinkedBlockingQueue<>();
  final BlockingQueue<ServerCallStreamObserver<HttpBody>> outputs = new LinkedBlockingQueue<>();
  final BlockingQueue<StreamObserver<JobEvent>> watches = new LinkedBlockingQueue<>();
  final BlockingQueue<String> cancelled = new LinkedBlockingQueue<>();
  private volatile ServerCall<?, ?> latest;

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (!"Bearer good"
        .equals(headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)))) {
      call.close(Status.UNAUTHENTICATED.withDescription("bad token"), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    ServerCall<Q, A> once =
        new io.grpc.ForwardingServerCall.SimpleForwardingServerCall<>(call) {
          private boolean sent;

          @Override
          public void sendHeaders(Metadata metadata) {
            if (!sent) {
              super.sendHeaders(metadata);
            }
            sent = true;
          }
        };
    latest = once;
    return next.startCall(once, headers);
  }

  @Override
  public void submitJob(SubmitJobRequest request, StreamObserver<Job> answer) {
    reply(request, Job.newBuilder().setId("7").build(), answer);
  }

  @Override
  public void updateJob(UpdateJobRequest request, StreamObserver<Job> answer) {
    reply(request, request.getJob(), answer);
  }

  @Override
  public void cancelJob(CancelJobRequest request, StreamObserver<Job> answer) {
    reply(request, Job.getDefaultInstance(), answer);
  }

  @Override
  public void listJobs(ListJobsRequest request, StreamObserver<ListJobsResponse> answer) {
    reply(request, ListJobsResponse.getDefaultInstance(), answer);
  }

  @Override
  public void getJob(GetJobRequest request, StreamObserver<Job> answer) {
    answer.onError(
        io.grpc.protobuf.StatusProto.toStatusRuntimeException(
            com.google.rpc.Status.newBuilder()
                .setCode(Status.Code.UNAVAILABLE.value())
                .setMessage("no leader")
                .addDetails(
                    com.google.protobuf.Any.pack(
                        com.google.rpc.RetryInfo.newBuilder()
                            .setRetryDelay(com.google.protobuf.Duration.newBuilder().setSeconds(3))
                            .build()))
                .build()));
  }

  @Override
  public void watchJobs(WatchJobsRequest request, StreamObserver<JobEvent> answer) {
    requests.add(request);
    latest.sendHeaders(new Metadata());
    watches.add(answer);
  }

  @Override
  public void readJobOutput(ReadJobOutputRequest request, StreamObserver<HttpBody> answer) {
    if (request.getId().equals("refused")) {
      answer.onError(Status.NOT_FOUND.asException());
      return;
    }
    ServerCallStreamObserver<HttpBody> stream = (ServerCallStreamObserver<HttpBody>) answer;
    stream.setOnCancelHandler(() -> cancelled.add(request.getId()));
    latest.sendHeaders(new Metadata());
    outputs.add(stream);
  }

  private <A> void reply(Message request, A value, StreamObserver<A> answer) {
    requests.add(request);
    answer.onNext(value);
    answer.onCompleted();
  }
}
