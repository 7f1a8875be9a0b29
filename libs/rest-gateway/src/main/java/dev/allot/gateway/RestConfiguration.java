package dev.allot.gateway;

import dev.allot.platform.limits.LimitSettings;
import dev.allot.platform.limits.MemoryBudget;
import io.grpc.Channel;
import jakarta.servlet.RequestDispatcher;
import java.net.URI;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardHost;
import org.apache.coyote.ContinueResponseTiming;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.function.HandlerFunction;
import org.springframework.web.servlet.function.RequestPredicates;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/**
 * Serves the REST routes, their OpenAPI document and its page. Calls go to {@code
 * publicApiChannel}.
 */
@Configuration(proxyBeanMethods = false)
public class RestConfiguration {
  private static final int LONGEST_STALL_MILLIS = 10_000;
  private static final String PAGE_POLICY =
      "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

  @Bean
  ApiCatalog apiCatalog() {
    return ApiCatalog.load();
  }

  @Bean
  StreamRelay streamRelay() {
    return new StreamRelay();
  }

  @Bean
  FilterRegistrationBean<RestFilter> restFilter(
      ApiCatalog catalog,
      StreamRelay streams,
      MemoryBudget memory,
      @Qualifier("publicApiChannel") Channel channel) {
    FilterRegistrationBean<RestFilter> registration =
        new FilterRegistrationBean<>(new RestFilter(catalog.routes(), channel, streams, memory));
    registration.addUrlPatterns("/v1/*");
    // After the filter that measures requests, and before any that would read a body as a form.
    registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 2);
    return registration;
  }

  @Bean
  WebServerFactoryCustomizer<TomcatServletWebServerFactory> restConnector(LimitSettings limits) {
    return factory -> {
      factory.addContextValves(new DisconnectValve());
      factory.addConnectorCustomizers(connector -> limit(connector, limits));
      factory.addContextCustomizers(
          context ->
              ((StandardHost) context.getParent())
                  .setErrorReportValveClass(UnreadableRequestValve.class.getName()));
      // A client that asks first is refused before it sends its body.
      factory.addConnectorCustomizers(
          connector ->
              connector.setProperty(
                  "continueResponseTiming",
                  ContinueResponseTiming.ON_REQUEST_BODY_READ.toString()));
    };
  }

  @Bean
  RouterFunction<ServerResponse> restPages(ApiCatalog catalog) {
    SingletonSupplier<byte[]> openApi = SingletonSupplier.of(() -> OpenApi.document(catalog));
    HandlerFunction<ServerResponse> toPage =
        _ -> ServerResponse.temporaryRedirect(URI.create("/docs")).build();
    return RouterFunctions.route()
        .GET("/", toPage)
        .GET("/docs/", toPage)
        .GET(
            "/openapi.json",
            _ -> ServerResponse.ok().contentType(MediaType.APPLICATION_JSON).body(openApi.obtain()))
        .GET(
            "/docs",
            _ ->
                ServerResponse.ok()
                    .contentType(MediaType.TEXT_HTML)
                    .header("Content-Security-Policy", PAGE_POLICY)
                    .body(new ClassPathResource("static/docs/index.html")))
        .route(RequestPredicates.path("/error"), RestConfiguration::errorPage)
        .build();
  }

  private static void limit(Connector connector, LimitSettings limits) {
    AbstractHttp11Protocol<?> http = (AbstractHttp11Protocol<?>) connector.getProtocolHandler();
    http.setMaxConnections(limits.connections());
    http.setDisableUploadTimeout(false);
    http.setConnectionUploadTimeout(
        (int) Math.min(LONGEST_STALL_MILLIS, limits.uploadTime().toMillis()));
    // A refused body is read and dropped, or its sender would see a reset and not the refusal.
    http.setMaxSwallowSize(2 * Json.MAX_BODY_BYTES);
  }

  /** Gives the servlet container's own errors the API's form. */
  private static ServerResponse errorPage(ServerRequest request) {
    int status = (Integer) request.attribute(RequestDispatcher.ERROR_STATUS_CODE).orElse(404);
    String path =
        request.attribute(RequestDispatcher.ERROR_REQUEST_URI).orElse(request.path()).toString();
    return ServerResponse.status(status)
        .build(
            (_, response) -> {
              // An aborted stream comes here too, and nothing may be added to it.
              if (!response.isCommitted()) {
                RestError.ofContainer(status, path).send(response);
              }
              return null;
            });
  }
}
