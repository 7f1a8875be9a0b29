package dev.allot.nodes.drivers.managers.formats;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads the XML of gmond or gmetad. */
public final class Ganglia {
  /** Ganglia itself calls a host down once it has missed so many reports. */
  private static final int MISSED_REPORTS = 4;

  private Ganglia() {}

  public static List<ReportedNode> hosts(byte[] xml) throws ManagerException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    List<ReportedNode> hosts = new ArrayList<>();
    try {
      XMLStreamReader reader = factory.createXMLStreamReader(new ByteArrayInputStream(xml));
      boolean rooted = false;
      while (reader.hasNext()) {
        String element =
            reader.next() == XMLStreamConstants.START_ELEMENT ? reader.getLocalName() : "";
        rooted |= element.equals("GANGLIA_XML");
        if (element.equals("HOST")) {
          hosts.add(host(reader));
        } else if (element.equals("METRIC")
            && !hosts.isEmpty()
            && !text(reader, "TYPE").equals("string")) {
          ReportedNode.measure(
              hosts.getLast().metrics(), text(reader, "NAME"), text(reader, "VAL"));
        }
      }
      if (!rooted) {
        throw new ManagerException("its XML has no element GANGLIA_XML");
      }
      return hosts;
    } catch (XMLStreamException e) {
      throw new ManagerException(
          "it is not XML: " + ManagerException.quote(String.valueOf(e.getMessage())));
    }
  }

  private static ReportedNode host(XMLStreamReader reader) {
    Map<String, Double> times = new HashMap<>();
    List.of("TN", "TMAX").forEach(name -> ReportedNode.measure(times, name, text(reader, name)));
    boolean silent =
        times.getOrDefault("TN", 0.0)
            > MISSED_REPORTS * times.getOrDefault("TMAX", Double.MAX_VALUE);
    return new ReportedNode(
        text(reader, "NAME"),
        silent ? ReportedNode.Vote.DOWN : ReportedNode.Vote.UP,
        silent ? "silent" : "up",
        0,
        0,
        List.of(),
        new TreeMap<>());
  }

  private static String text(XMLStreamReader reader, String attribute) {
    return Objects.requireNonNullElse(reader.getAttributeValue(null, attribute), "");
  }
}
