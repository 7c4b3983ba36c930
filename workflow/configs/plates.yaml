# 4,357 plates from 18 works of the 19th and early 20th century: `make plates DATA=FOLDER`.
name: plates
note: >-
  The plates are real, but they are not the paper's. The taxonomy is a stand-in for GBIF's backbone,
  Project Gutenberg's books stand in for BHL's text, and ImageNet's Inception V3 for iNaturalist's.
illustrations:
  path: "{workflow}/configs/plates.csv"
  root: plates
taxonomy:
  backbone: taxonomy/backbone.zip
  printed_names: more_plates/plates.csv
photographs:
  path: photos/photos.csv
  more: [more_photos/photos.csv]
text:
  folder: text
  # The plates' own books. Vectors trained on them would learn each name's book, and so its style.
  exclude: [
    pg34131_*, pg39275_*, pg39471_*, pg39472_*, pg39477_*, pg39887_*, pg42576_*, pg42978_*,
    pg43946_*, pg44056_*, pg44057_*, pg44058_*, pg45596_*, pg45630_*, pg45873_*, pg46516_*,
    pg46614_*, pg47626_*, pg48675_*, pg51702_*, pg54169_*, pg55191_*, pg55192_*, pg57450_*,
    pg60254_*, pg60302_*, pg60646_*, pg60833_*, pg62524_*, pg65002_*, pg68801_*, pg69577_*,
    pg71122_*, pg71134_*, pg71179_*, pg71276_*, pg71693_*,
  ]
verification:
  source: gould_birds_of_australia
