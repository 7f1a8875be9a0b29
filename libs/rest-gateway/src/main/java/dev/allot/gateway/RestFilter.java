package dev.allot.gateway;

import com.google.api.HttpBody;
import com.google.protobuf.Message;
import com.google.rpc.Code;
import dev.allot.api.v1.GetIdentityRequest;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.platform.auth.AuthInterceptor;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.CallMemory;
import dev.allot.platform.limits.MemoryBudget;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import jakarta.servlet.FilterChain;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.web.filter.ServerHttpObservationFilter;

/** Answers each HTTP request with one gRPC call. The services decide who may do what. */
final class RestFilter extends HttpFilter {
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
  private static final int DEADLINE_SECONDS = 60;

  private final List<Route> routes;
  private final Channel channel;
  private final StreamRelay streams;
  private final MemoryBudget memory;
  private final BodyReader bodies;

  RestFilter(List<Route> routes, Channel channel, StreamRelay streams, MemoryBudget memory) {
    this.memory = memory;
    this.bodies = new BodyReader(memory);
    this.routes = routes;
    this.channel = channel;
    this.streams = streams;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException {
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cache-Control", "no-store");
    try {
      Route route = route(request, response);
      ServerHttpObservationFilter.findObservationContext(request)
          .ifPresent(context -> context.setPathPattern(route.template()));
      Channel caller = withToken(request);
      try (CallMemory callMemory = memory.callMemory(() -> identify(caller))) {
        call(route, caller, callMemory, request, response);
      }
    } catch (StatusRuntimeException e) {
      RestError.of(e.getStatus(), e.getTrailers()).send(response);
    } catch (RestError e) {
      e.send(response);
    }
  }

  private void call(
      Route route,
      Channel caller,
      CallMemory callMemory,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    Message message =
        RequestBinder.bind(route, request, bodies.read(request, callMemory), callMemory);
    if (route.method().isServerStreaming()) {
      streams.relay(
          route, caller.newCall(route.call(), CallOptions.DEFAULT), message, request, response);
    } else {
      CallOptions options =
          CallOptions.DEFAULT.withDeadlineAfter(Duration.ofSeconds(DEADLINE_SECONDS));
      Message answer = ClientCalls.blockingUnaryCall(caller, route.call(), options, message);
      if (route.verb().equals("GET")) {
        callMemory.addAnswer(answer);
      }
      if (answer instanceof HttpBody file) {
        response.setContentType(file.getContentType());
        response.setContentLength(file.getData().size());
        file.getData().writeTo(response.getOutputStream());
      } else if (BinaryBodies.MEDIA_TYPE.equals(request.getHeader("Accept"))) {
        BinaryBodies.send(response, answer);
      } else {
        Json.send(response, JsonPrinter.print(answer));
      }
    }
  }

  /** A large body is read only once its sender is known, and counts against their share. */
  private static String identify(Channel caller) {
    return TokenServiceGrpc.newBlockingStub(caller)
        .withDeadlineAfter(Duration.ofSeconds(DEADLINE_SECONDS))
        .getIdentity(GetIdentityRequest.getDefaultInstance())
        .getName();
  }

  private Route route(HttpServletRequest request, HttpServletResponse response) {
    String path = request.getRequestURI();
    // Some clients, Java's HttpURLConnection among them, cannot send PATCH.
    String override = request.getHeader("X-HTTP-Method-Override");
    String verb =
        override != null && request.getMethod().equals("POST") ? override : request.getMethod();
    List<String> allowed = new ArrayList<>();
    for (Route route : routes) {
      if (route.matches(path)) {
        if (route.verb().equals(verb)) {
          return route;
        }
        allowed.add(route.verb());
      }
    }
    if (allowed.isEmpty()) {
      throw RestError.ofContainer(404, path);
    }
    response.setHeader("Allow", String.join(", ", allowed));
    throw RestError.of(
        405,
        Code.UNIMPLEMENTED,
        ApiErrors.quote(path)
            + " takes "
            + String.join(" or ", allowed)
            + ", not "
            + ApiErrors.quote(verb));
  }

  private Channel withToken(HttpServletRequest request) {
    String header = request.getHeader("Authorization");
    if (header == null || header.isBlank()) {
      throw RestError.of(
          401,
          Code.UNAUTHENTICATED,
          "the request has no token; send the header \"Authorization: Bearer TOKEN\"");
    }
    Metadata metadata = new Metadata();
    metadata.put(AUTHORIZATION, header);
    Collections.list(request.getHeaders(AuthInterceptor.USER.name()))
        .forEach(user -> metadata.put(AuthInterceptor.USER, user));
    return ClientInterceptors.intercept(
        channel, MetadataUtils.newAttachHeadersInterceptor(metadata));
  }
}
