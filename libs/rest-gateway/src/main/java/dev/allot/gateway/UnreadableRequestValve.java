package dev.allot.gateway;

import com.google.rpc.Code;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;

/** Gives the API's form, not an HTML page, to requests that Tomcat refuses before any route. */
public final class UnreadableRequestValve extends ErrorReportValve {
  @Override
  protected void report(Request request, Response response, @Nullable Throwable failure) {
    if (response.getStatus() != 400
        || response.getContentWritten() > 0
        || !response.setErrorReported()) {
      return;
    }
    try {
      RestError.of(
              400,
              Code.INVALID_ARGUMENT,
              "the HTTP request is malformed; percent-encode brackets, blanks and non-ASCII characters in the URL, and keep it and the headers under 8 KiB")
          .send(response);
      response.finishResponse();
    } catch (IOException _) {
      // The client has gone.
    }
  }
}
