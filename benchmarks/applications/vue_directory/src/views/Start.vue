<template>
  <h1>Willkommen in Erlenau</h1>
  <el-card>
    <p>Hier finden Sie Handwerk und Handel aus unserer Stadt: <router-link to="/firmen">alle Firmen</router-link>.</p>
    <p>Was in diesem Jahr los ist, steht bei den <router-link to="/termine">Terminen</router-link>.</p>
  </el-card>
</template>
