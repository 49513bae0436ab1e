// jars: Saxon-HE
import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.Templates;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

/** Groups, sorts and formats a catalogue with an XSLT style sheet in Saxon. */
public class Saxon {
    static final String STYLE = """
        <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
          <xsl:output method="xml" indent="yes"/>
          <xsl:template match="/books">
            <authors>
              <xsl:for-each-group select="book[@year > 1920]" group-by="author">
                <xsl:sort select="sum(current-group()/price)" order="descending"/>
                <author name="{upper-case(current-grouping-key())}" mean="{format-number(avg(current-group()/price), '0.00')}">
                  <xsl:apply-templates select="current-group()"><xsl:sort select="title"/></xsl:apply-templates>
                </author>
              </xsl:for-each-group>
            </authors>
          </xsl:template>
          <xsl:template match="book">
            <title words="{count(tokenize(title, '\\s+'))}"><xsl:value-of select="replace(title, '(\\d+)', '#$1')"/></title>
          </xsl:template>
        </xsl:stylesheet>""";

    public static void main(String[] args) throws Exception {
        StringBuilder books = new StringBuilder("<books>");
        for (int i = 0; i < 3_000; i++) {
            books.append("<book year='").append(1900 + i % 120).append("'><title>Volume ").append(i * 7919 % 3_000)
                .append(" of the series</title><author>Author ").append(i % 97).append("</author><price>").append(i % 53).append("</price></book>");
        }
        books.append("</books>");
        Templates style = new net.sf.saxon.TransformerFactoryImpl().newTemplates(new StreamSource(new StringReader(STYLE)));
        for (int round = 0; round < 2; round++) {
            StringWriter out = new StringWriter();
            style.newTransformer().transform(new StreamSource(new StringReader(books.toString())), new StreamResult(out));
            System.out.println(out.getBuffer().length() + " " + out.toString().hashCode());
        }
    }
}
