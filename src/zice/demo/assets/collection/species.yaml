# Real species under their real lineages: phylum/class/order, then family, then species.
# As in GBIF, ray-finned fishes have no class and reptiles no order.
Chordata/Aves/Passeriformes:
  Corvidae: [Corvus corax, Corvus corone, Corvus frugilegus, Pica pica, Garrulus glandarius]
  Turdidae: [Turdus merula, Turdus philomelos, Turdus pilaris, Turdus iliacus]
  Fringillidae: [Fringilla coelebs, Fringilla montifringilla, Carduelis carduelis, Loxia curvirostra]
Chordata/Aves/Charadriiformes:
  Laridae: [Larus argentatus, Larus marinus, Larus canus, Sterna hirundo, Sterna paradisaea]
  Alcidae: [Alca torda, Uria aalge, Uria lomvia, Fratercula arctica]
Chordata/Mammalia/Carnivora:
  Felidae: [Panthera leo, Panthera tigris, Panthera onca, Lynx lynx, Lynx rufus]
  Canidae: [Canis lupus, Canis aureus, Vulpes vulpes, Vulpes zerda]
Chordata/Mammalia/Rodentia:
  Sciuridae: [Sciurus vulgaris, Sciurus carolinensis, Marmota marmota, Marmota monax]
Chordata//Clupeiformes:
  Clupeidae: [Clupea harengus, Clupea pallasii, Sprattus sprattus]
Chordata//Salmoniformes:
  Salmonidae: [Salmo salar, Salmo trutta, Salvelinus alpinus, Thymallus thymallus]
Chordata/Crocodylia/:
  Alligatoridae: [Alligator mississippiensis, Alligator sinensis, Caiman crocodilus]
Arthropoda/Insecta/Lepidoptera:
  Papilionidae: [Papilio machaon, Papilio glaucus, Papilio demoleus, Parnassius apollo]
  Nymphalidae: [Vanessa atalanta, Vanessa cardui, Aglais urticae, Danaus plexippus]
  Pieridae: [Pieris brassicae, Pieris rapae, Pieris napi, Gonepteryx rhamni]
Arthropoda/Insecta/Coleoptera:
  Carabidae: [Carabus auratus, Carabus violaceus, Carabus nemoralis, Cicindela campestris]
  Cerambycidae: [Cerambyx cerdo, Cerambyx scopolii, Rosalia alpina, Aromia moschata]
Arthropoda/Arachnida/Araneae:
  Araneidae: [Araneus diadematus, Araneus quadratus, Argiope bruennichi, Argiope aurantia]
Arthropoda/Malacostraca/Decapoda:
  Nephropidae: [Homarus gammarus, Homarus americanus, Nephrops norvegicus]
Mollusca/Gastropoda/Neogastropoda:
  Conidae: [Conus marmoreus, Conus textile, Conus geographus, Conus striatus]
  Muricidae: [Murex pecten, Murex tribulus, Nucella lapillus, Hexaplex trunculus]
Mollusca/Bivalvia/Pectinida:
  Pectinidae: [Pecten maximus, Pecten jacobaeus, Aequipecten opercularis, Chlamys islandica]
Echinodermata/Asteroidea/Forcipulatida:
  Asteriidae: [Asterias rubens, Asterias forbesi, Marthasterias glacialis, Pisaster ochraceus]
Cnidaria/Scyphozoa/Semaeostomeae:
  Pelagiidae: [Pelagia noctiluca, Chrysaora hysoscella, Chrysaora fuscescens]
  Cyaneidae: [Cyanea capillata, Cyanea lamarckii]
