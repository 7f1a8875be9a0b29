package dev.allot.platform.limits;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.protobuf.Message;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.StatusRuntimeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Parses a request from the gRPC port only if the memory budget has room for the parsed message.
 */
record WeighingMarshaller<Q>(MethodDescriptor.PrototypeMarshaller<Q> plain)
    implements MethodDescriptor.Marshaller<Q> {
  private static final int PIECE = 8192;

  /** The same service, with every method's requests weighed. */
  static ServerServiceDefinition install(ServerServiceDefinition service) {
    ServiceDescriptor.Builder descriptor =
        ServiceDescriptor.newBuilder(service.getServiceDescriptor().getName())
            .setSchemaDescriptor(service.getServiceDescriptor().getSchemaDescriptor());
    List<ServerMethodDefinition<?, ?>> methods = new ArrayList<>();
    service.getMethods().forEach(method -> methods.add(weighing(method)));
    methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
    ServerServiceDefinition.Builder result = ServerServiceDefinition.builder(descriptor.build());
    methods.forEach(result::addMethod);
    return result.build();
  }

  private static <Q, A> ServerMethodDefinition<Q, A> weighing(ServerMethodDefinition<Q, A> method) {
    MethodDescriptor<Q, A> was = method.getMethodDescriptor();
    return ServerMethodDefinition.create(
        was.toBuilder(
                new WeighingMarshaller<>(
                    (MethodDescriptor.PrototypeMarshaller<Q>) was.getRequestMarshaller()),
                was.getResponseMarshaller())
            .build(),
        method.getServerCallHandler());
  }

  @Override
  public InputStream stream(Q value) {
    return plain.stream(value);
  }

  @Override
  public Q parse(InputStream stream) {
    WeighedCall<?, ?> call = IncomingCall.currentCall();
    if (call == null) {
      return plain.parse(stream);
    }
    Message prototype = (Message) requireNonNull(plain.getMessagePrototype());
    try {
      byte[] bytes;
      if (stream instanceof KnownLength) {
        bytes = new byte[stream.available()];
        ByteStreams.readFully(stream, bytes);
      } else {
        bytes = inflate(stream, call.callMemory());
      }
      ParsedSize.weigh(prototype.getDescriptorForType(), bytes, call.callMemory()::add);
      return plain.getMessageClass().cast(prototype.getParserForType().parseFrom(bytes));
    } catch (StatusRuntimeException refusal) {
      call.refuse(refusal);
    } catch (IOException _) {
      call.refuse(
          ApiErrors.invalid(
              "",
              "The request is not a "
                  + prototype.getDescriptorForType().getName()
                  + " in protobuf's binary form."));
    }
    // A refused call's method is not given this.
    return plain.getMessageClass().cast(prototype);
  }

  /** gRPC's stream throws past the largest size of a message. */
  private static byte[] inflate(InputStream stream, CallMemory callMemory) throws IOException {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    byte[] piece = new byte[PIECE];
    for (int count = stream.read(piece); count >= 0; count = stream.read(piece)) {
      callMemory.add((long) CallMemory.PER_BYTE * count);
      whole.write(piece, 0, count);
    }
    return whole.toByteArray();
  }
}
