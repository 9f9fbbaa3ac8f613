SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.tilefold_refuse_older() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
        IF current_setting('application_name') = 'tilefold'
            AND coalesce(nullif(current_setting('tilefold.schema', true), '')::integer, 1)
                < (SELECT max(version) FROM tilefold_schema)
        THEN
            RAISE 'a newer Tilefold has upgraded the database: upgrade this server'
                USING ERRCODE = 'TF001';
        END IF;
        RETURN NULL;
    END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.tilefold_attachments (
    of_game boolean NOT NULL,
    parent text NOT NULL COLLATE pg_catalog."C",
    name bytea NOT NULL,
    value bytea NOT NULL
)
WITH (fillfactor='80');
CREATE UNLOGGED TABLE public.tilefold_attendance (
    server bigint NOT NULL,
    seen timestamp with time zone NOT NULL,
    games bytea NOT NULL
);
CREATE TABLE public.tilefold_channels (
    channel text NOT NULL,
    game text NOT NULL
);
CREATE TABLE public.tilefold_chunks (
    game text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    bytes bytea NOT NULL
)
WITH (fillfactor='80');
CREATE TABLE public.tilefold_games (
    id text NOT NULL COLLATE pg_catalog."C",
    owner bytea NOT NULL,
    version bigint NOT NULL,
    head bytea NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE public.tilefold_schema (
    version integer NOT NULL
);
INSERT INTO public.tilefold_attachments VALUES (true, '06kxs1p1tc7p415erbkv', '\x676f6c64656e', '\xe99984e6b3a8');
INSERT INTO public.tilefold_attachments VALUES (false, 'f6qhqg5dvvptwg6vq1ps', '\x676f6c64656e', '\xe99984e6b3a8');
INSERT INTO public.tilefold_channels VALUES ('f6qhqg5dvvptwg6vq1ps', '06kxs1p1tc7p415erbkv');
INSERT INTO public.tilefold_chunks VALUES ('06kxs1p1tc7p415erbkv', 0, '\x04080d121700218368f2');
INSERT INTO public.tilefold_chunks VALUES ('4yt5gck7jnqf4qrsmf6b', 0, '\x01000201459d8e6be7');
INSERT INTO public.tilefold_chunks VALUES ('x0trjt3t9pvxw5ppkpvg', 0, '\xfb7b020009162b44699601038402c9029603eb03c404a905028b0784088909960aab0bc40c01960fcb108412c9139615eb1600a91a961c8b1e84208922962403c428e92a962dcb2f8432c93402eb39c43ca93f96428b45844801964eab51c454e957965bcb5e00c9659669eb6cc470a974967803848001898401968801ab8c01c49001e9940102cb9d0184a201c9a60196ab01ebaf01c4b4010196be018bc30184c80189cd0196d201abd70100e9e10196e701cbec0184f201c9f70196fd0103c48802a98e029694028b9a0284a00289a60202abb202c4b802e9be0296c502cbcb0284d2020196df02ebe502c4ec02a9f30296fa028b810300898f03969603ab9d03c4a403e9ab0396b3030384c203c9c90396d103ebd803c4e003a9e803028bf803848004898804969004ab9804c4a0040196b104cbb90484c204c9ca0496d304ebdb0400a9ed0496f6048bff04848805899105969a0503c4ac05e9b50596bf05cbc80584d205c9db0502ebee05c4f805a98206968c068b960684a0060196b406abbe06c4c806e9d20696dd06cbe70600c9fc06968707eb9107c49c07a9a70796b2070384c80789d30796de07abe907c4f407e9ff0702cb960884a208c9ad0896b908ebc408c4d0080196e8088bf408848009898c09969809aba40900e9bc0996c909cbd50984e209c9ee0996fb0903c4940aa9a10a96ae0a8bbb0a84c80a89d50a02abef0ac4fc0ae9890b96970bcba40b84b20b0196cd0bebda0bc4e80ba9f60b96840c8b920c0089ae0c96bc0cabca0cc4d80ce9e60c96f50c0384920dc9a00d96af0debbd0dc4cc0da9db0d028bf90d84880e89970e96a60eabb50ec4c40e0196e30ecbf20e84820fc9910f96a10febb00f00a9d00f96e00f8bf00f005d4fbb8c');
INSERT INTO public.tilefold_chunks VALUES ('x0trjt3t9pvxw5ppkpvg', 1, '\xfbb60284801089901096a01003c4c010e9d01096e110cbf110848211c9921102ebb311c4c411a9d51196e6118bf7118488120196aa12abbb12c4cc12e9dd1296ef12cb801300c9a31396b513ebc613c4d813a9ea1396fc130384a01489b21496c414abd614c4e814e9fa1402cb9f1584b215c9c41596d715ebe915c4fc150196a2168bb51684c81689db1696ee16ab811700e9a71796bb17cbce1784e217c9f51796891803c4b018a9c41896d8188bec1884801989941902abbc19c4d019e9e41996f919cb8d1a84a21a0196cb1aebdf1ac4f41aa9891b969e1b8bb31b0089dd1b96f21bab871cc49c1ce9b11c96c71c0384f21cc9871d969d1debb21dc4c81da9de1d028b8a1e84a01e89b61e96cc1eabe21ec4f81e0196a51fcbbb1f84d21fc9e81f96ff1feb952000a9c32096da208bf120848821899f2196b62103c4e421e9fb21969322cbaa2284c222c9d92202eb8823c4a023a9b82396d0238be8238480240196b024abc824c4e024e9f824969125cba92500c9da2596f325eb8b26c4a426a9bd2696d6260384882789a12796ba27abd327c4ec27e9852802cbb82884d228c9eb28968529eb9e29c4b8290196ec298b862a84a02a89ba2a96d42aabee2a00e9a22b96bd2bcbd72b84f22bc98c2c96a72c03c4dc2ca9f72c96922d8bad2d84c82d89e32d02ab992ec4b42ee9cf2e96eb2ecb862f84a22f0196d92febf42fc49030a9ac3096c8308be43000899c3196b831abd431c4f031e98c3296a9320384e232c9fe32969b33ebb733c4d433a9f133028bab3484c83489e534968235ab9f35c4bc350196f735cb943684b236c9cf3696ed36eb8a3700a9c63796e4378b823884a03889be3896dc3803c49839e9b63996d539cbf33984923ac9b03a02ebed3ac48c3ba9ab3b96ca3b8be93b84883c0196c63cabe53cc4843de9a33d96c33dcbe23d00c9a13e96c13eebe03ec4803fa9a03f96c03f030019cd52b8');
INSERT INTO public.tilefold_chunks VALUES ('x0trjt3t9pvxw5ppkpvg', 2, '\xf084804089a04096c040abe040c48041e9a04102cbe141848242c9a24296c342ebe342c484430196c6438be74384884489a94496ca44abeb4400e9ad4596cf45cbf045849246c9b34696d54603c49847a9ba4796dc478bfe4784a04889c24802ab8649c4a849e9ca4996ed49cb8f4a84b24a0196f74aeb994bc4bc4ba9df4b96824c8ba54c0089eb4c968e4dabb14dc4d44de9f74d969b4e0384e24ec9854f96a94febcc4fc4f04fa99450028bdc5084805189a45196c851abec51c490520196d952cbfd5284a253c9c65396eb53eb8f5400a9d95496fe548ba35584c85589ed5596925603c4dc56e9815796a757cbcc5700fbdfd317');
INSERT INTO public.tilefold_games VALUES ('06kxs1p1tc7p415erbkv', '\x73816037dfbe9138235371340c6a11b9350cbd88dc1333deae5507dec55340c6', 1, '\x07636c617373696303347834012a000001045a6fc3ab01fd5002165845030000060106676f6c64656e01010200010c0c000204041032303030323030303030303030303130000003c262a7ea');
INSERT INTO public.tilefold_games VALUES ('4yt5gck7jnqf4qrsmf6b', '\x73816037dfbe9138235371340c6a11b9350cbd88dc1333deae5507dec55340c6', 1, '\x06646f75626c6503327833000106626230303030fb204e030000fd000216584503000000000000000000fb205e010101fb205e0663313030303201000091bf8826');
INSERT INTO public.tilefold_games VALUES ('x0trjt3t9pvxw5ppkpvg', '\x73816037dfbe9138235371340c6a11b9350cbd88dc1333deae5507dec55340c6', 1, '\x06737072696e7403387838010100000306e5b08fe6988e00fd3c0216584503000000000000000000fb6c3400fb5802fb5802fb6c3440303030303030303030303030303030303030303030303030303030303030333130303030303061323030303030343534303030303033393632313033313732320000fca51eac03fac997ac');
INSERT INTO public.tilefold_schema VALUES (1);
INSERT INTO public.tilefold_schema VALUES (2);
ALTER TABLE ONLY public.tilefold_attachments
    ADD CONSTRAINT tilefold_attachments_pkey PRIMARY KEY (of_game, parent, name);
ALTER TABLE ONLY public.tilefold_attendance
    ADD CONSTRAINT tilefold_attendance_pkey PRIMARY KEY (server);
ALTER TABLE ONLY public.tilefold_channels
    ADD CONSTRAINT tilefold_channels_pkey PRIMARY KEY (channel);
ALTER TABLE ONLY public.tilefold_chunks
    ADD CONSTRAINT tilefold_chunks_pkey PRIMARY KEY (game, number);
ALTER TABLE ONLY public.tilefold_games
    ADD CONSTRAINT tilefold_games_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tilefold_schema
    ADD CONSTRAINT tilefold_schema_pkey PRIMARY KEY (version);
CREATE INDEX tilefold_games_owner_idx ON public.tilefold_games USING btree (owner);
CREATE TRIGGER refuse_older BEFORE INSERT ON public.tilefold_attendance FOR EACH STATEMENT EXECUTE FUNCTION public.tilefold_refuse_older();
CREATE TRIGGER refuse_older BEFORE INSERT OR DELETE OR UPDATE ON public.tilefold_games FOR EACH STATEMENT EXECUTE FUNCTION public.tilefold_refuse_older();
