package dev.allot.gateway;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/**
 * Detects that a client has closed its connection. A servlet otherwise learns that only by writing,
 * and a followed output file may have nothing new for days.
 */
final class DisconnectValve extends ValveBase {
  private static final String PROBE = DisconnectValve.class.getName();

  DisconnectValve() {
    super(true);
  }

  /**
   * For a request with no body: the end of its input counts as bytes to read, and no others come.
   */
  static boolean hasLeft(HttpServletRequest request) {
    return request.getAttribute(PROBE) instanceof BooleanSupplier probe && probe.getAsBoolean();
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    org.apache.coyote.Request connection = request.getCoyoteRequest();
    BooleanSupplier probe =
        () -> {
          connection.action(ActionCode.AVAILABLE, true);
          return connection.getAvailable() > 0;
        };
    request.setAttribute(PROBE, probe);
    getNext().invoke(request, response);
  }
}
